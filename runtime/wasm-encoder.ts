/**
 * Just enough of the WebAssembly binary format for an interpreter to compile its hot code: functions over
 * 32-bit integers, with imported functions and one imported memory.
 */

export const Opcode = {
  block: 0x02,
  loop: 0x03,
  if: 0x04,
  else: 0x05,
  end: 0x0b,
  br: 0x0c,
  brIf: 0x0d,
  brTable: 0x0e,
  return: 0x0f,
  call: 0x10,
  localGet: 0x20,
  localSet: 0x21,
  localTee: 0x22,
  load: 0x28,
  load8: 0x2d,
  load16: 0x2f,
  store: 0x36,
  store8: 0x3a,
  store16: 0x3b,
  const: 0x41,
  eqz: 0x45,
  eq: 0x46,
  ne: 0x47,
  lt: 0x48,
  gtUnsigned: 0x4b,
  ge: 0x4e,
  leadingZeros: 0x67,
  trailingZeros: 0x68,
  add: 0x6a,
  sub: 0x6b,
  mul: 0x6c,
  and: 0x71,
  or: 0x72,
  shiftLeft: 0x74,
  shiftRight: 0x75,
  shiftRightUnsigned: 0x76,
  loadFloat: 0x2b,
  storeFloat: 0x39,
  gtFloat: 0x64,
  addFloat: 0xa0,
  subFloat: 0xa1,
  mulFloat: 0xa2,
  /** A double, from an unsigned integer. */
  toFloat: 0xb8,
  /** Comes before a `VectorOpcode`. */
  vector: 0xfd,
} as const;

/** On 16 bytes at once. */
export const VectorOpcode = { load: 0x00, splat: 0x0f, eq: 0x23, bitmask: 0x64 } as const;

export const PAGE_BYTES = 1 << 16;

const I32 = 0x7f;
const NO_RESULT = 0x40;
const HEADER = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const Section = { type: 1, import: 2, function: 3, export: 7, code: 10 } as const;

/** Bytes, with a method for each way that an instruction is written. */
export class Code {
  readonly bytes: number[] = [];
  /** How many blocks are open. */
  depth = 0;

  op(opcode: number): this {
    this.bytes.push(opcode);
    return this;
  }

  unsigned(value: number): this {
    let rest = value;
    for (; rest > 127; rest >>>= 7) this.bytes.push((rest & 127) | 128);
    return this.op(rest);
  }

  constant(value: number): this {
    this.op(Opcode.const);
    let rest = value | 0;
    for (; rest > 63 || rest < -64; rest >>= 7) this.bytes.push((rest & 127) | 128);
    return this.op(rest & 127);
  }

  get(local: number): this {
    return this.op(Opcode.localGet).unsigned(local);
  }

  set(local: number): this {
    return this.op(Opcode.localSet).unsigned(local);
  }

  tee(local: number): this {
    return this.op(Opcode.localTee).unsigned(local);
  }

  /** Adds a constant to the value on the stack. */
  plus(value: number): this {
    return value === 0 ? this : this.constant(value).op(Opcode.add);
  }

  /** A load or a store. */
  access(opcode: number, offset: number): this {
    return this.op(opcode).op(0).unsigned(offset);
  }

  /** Opens a `block`, `loop` or `if`, and gives a label to branch to. */
  open(opcode: number): number {
    this.op(opcode).op(NO_RESULT);
    return ++this.depth;
  }

  close(): this {
    this.depth--;
    return this.op(Opcode.end);
  }

  branch(opcode: number, label: number): this {
    return this.op(opcode).unsigned(this.depth - label);
  }

  /** Branches to the label that the value on the stack numbers, or to the last. */
  branchTable(labels: readonly number[]): this {
    this.op(Opcode.brTable).unsigned(labels.length - 1);
    for (const label of labels) this.unsigned(this.depth - label);
    return this;
  }

  append(bytes: ArrayLike<number>): this {
    for (let at = 0; at < bytes.length; at++) this.bytes.push(bytes[at]);
    return this;
  }

  /** Appends bytes after their length. */
  sized(bytes: ArrayLike<number>): this {
    return this.unsigned(bytes.length).append(bytes);
  }
}

export interface Signature {
  readonly params: number;
  readonly results: number;
}

export interface WasmFunction extends Signature {
  /** Beside the parameters. */
  readonly locals: number;
  /** Without its last `end`. */
  readonly code: Code;
}

export interface HostFunction extends Signature {
  readonly call: (...values: number[]) => unknown;
}

/** Gives nothing on a host that has no WebAssembly, or too little address space for it. */
export function newMemory(pages: number): WebAssembly.Memory | undefined {
  try {
    return new WebAssembly.Memory({ initial: pages });
  } catch {
    return undefined;
  }
}

/** Compiles functions, and gives them in order. In a `call`, the host's functions are numbered first. */
export function instantiate(
  memory: WebAssembly.Memory,
  host: readonly HostFunction[],
  functions: readonly WasmFunction[],
): CallableFunction[] {
  const module = new WebAssembly.Module(encodeModule(host, functions));
  const imports = { ...Object.fromEntries(host.map(({ call }, index) => [index, call])), memory };
  const { exports } = new WebAssembly.Instance(module, { host: imports });
  return functions.map((_, index) => exports[index] as CallableFunction);
}

function encodeModule(
  host: readonly Signature[],
  functions: readonly WasmFunction[],
): Uint8Array<ArrayBuffer> {
  const module = new Code().append(HEADER);
  const name = (text: string | number): Uint8Array => new TextEncoder().encode(`${text}`);
  const integers = (count: number): number[] => new Array(count).fill(I32);
  function section<Item>(
    id: number,
    items: readonly Item[],
    write: (code: Code, item: Item, at: number) => void,
  ): void {
    const code = new Code().unsigned(items.length);
    for (const [at, item] of items.entries()) write(code, item, at);
    module.op(id).sized(code.bytes);
  }
  section(Section.type, [...host, ...functions], (code, { params, results }) =>
    code.op(0x60).sized(integers(params)).sized(integers(results)),
  );
  section(Section.import, [...host.keys(), "memory" as const], (code, item) => {
    code.sized(name("host")).sized(name(item));
    if (item === "memory") code.append([2, 0, 0]);
    else code.op(0).unsigned(item);
  });
  section(Section.function, functions, (code, _, at) => code.unsigned(host.length + at));
  section(Section.export, functions, (code, _, at) =>
    code
      .sized(name(at))
      .op(0)
      .unsigned(host.length + at),
  );
  section(Section.code, functions, (code, { locals, code: body }) =>
    code.sized(new Code().op(1).unsigned(locals).op(I32).append(body.bytes).op(Opcode.end).bytes),
  );
  return Uint8Array.from(module.bytes);
}
