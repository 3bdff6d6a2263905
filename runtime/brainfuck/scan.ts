/** WebAssembly for a loop such as `[>>]`, which moves the pointer until it finds a 0. */
import { type Code, Opcode, VectorOpcode } from "../wasm-encoder.ts";
import { loadOf } from "./cell-cache.ts";
import { TAPE_ADDRESS } from "./tape.ts";
import type { Width } from "./width.ts";

const VECTOR_BYTES = 16;
/** With a longer stride, a vector holds too few of the cells to repay its cost. */
const LONGEST_VECTOR_STRIDE = 4;
const UNROLLED = 4;
/** Most scans end soon, and a vector must wait for the stores just before it. */
const PROBES_BEFORE_VECTORS = 6;

/** The cell at the local `pointer` is not 0. The local `scratch` is lost. */
export function writeScan(code: Code, width: Width, cells: number, pointer: number, scratch: number): void {
  const stride = cells * width.bytes;
  const done = code.open(Opcode.block);
  const probe = (): void => {
    code.get(pointer).access(loadOf(width), TAPE_ADDRESS + stride);
    code.get(pointer).plus(stride).set(pointer).op(Opcode.eqz).branch(Opcode.brIf, done);
  };
  if (width.bytes > 1 || Math.abs(stride) > LONGEST_VECTOR_STRIDE) {
    const again = code.open(Opcode.loop);
    for (let turn = 0; turn < UNROLLED; turn++) probe();
    code.branch(Opcode.br, again).close();
  } else {
    for (let turn = 0; turn < PROBES_BEFORE_VECTORS; turn++) probe();
    writeVectorScan(code, stride, pointer, scratch);
  }
  code.close();
}

/**
 * A vector starts at the next cell when the scan goes right, and ends there when it goes left. The pointer
 * stays on cells that are not 0, so it is never negative, which WebAssembly would take for a huge address.
 */
function writeVectorScan(code: Code, stride: number, pointer: number, zeros: number): void {
  const cells = Math.ceil(VECTOR_BYTES / Math.abs(stride));
  const first = stride > 0 ? 0 : VECTOR_BYTES - 1;
  let mask = 0;
  for (let cell = 0; cell < cells; cell++) mask |= 1 << (first + cell * stride);
  const found = code.open(Opcode.block);
  const again = code.open(Opcode.loop);
  for (let turn = 0; turn < 2; turn++) {
    code
      .get(pointer)
      .op(Opcode.vector)
      .access(VectorOpcode.load, TAPE_ADDRESS + stride - first);
    code.constant(0);
    for (const opcode of [VectorOpcode.splat, VectorOpcode.eq, VectorOpcode.bitmask])
      code.op(Opcode.vector).op(opcode);
    code.constant(mask).op(Opcode.and).tee(zeros).branch(Opcode.brIf, found);
    code
      .get(pointer)
      .plus(cells * stride)
      .set(pointer);
  }
  code.branch(Opcode.br, again).close().close();
  code.get(pointer).plus(stride).get(zeros);
  if (stride > 0) code.op(Opcode.trailingZeros).op(Opcode.add);
  else
    code
      .op(Opcode.leadingZeros)
      .op(Opcode.sub)
      .plus(32 - VECTOR_BYTES);
  code.set(pointer);
}
