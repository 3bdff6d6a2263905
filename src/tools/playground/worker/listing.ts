/** Programs as text that can be read, with the way from each byte to its place in that text. */
import { BinaryReader, WasmDisassembler } from "wasmparser";
import type { Dialect } from "../../../../runtime/types.ts";
import { formatInstruction } from "../../../../runtime/whitespace/instructions.ts";
import { disassemble } from "../../../../runtime/whitespace/parse.ts";
import { utf8Of } from "../../../support/literal.ts";
import type { Listing, Tab } from "../protocol.ts";

const GLYPHS: Readonly<Record<number, string>> = { 32: "·", 9: "→", 10: "↵" };
const GLYPH_COLUMNS = 16;

/** A line of a listing, and the offset of the first byte that it stands for. */
type Row = readonly [offset: number, text: string];

export function listingOf(code: Uint8Array, tab: Tab, dialect: Dialect): Listing {
  if (tab === "whitespace") return joined(whitespaceRows(code, dialect), code.length);
  if (tab === "wasm") return joined(wasmRows(code), code.length);
  return plain(code);
}

/** What is not UTF-8 is shown a byte a character. */
function plain(code: Uint8Array): Listing {
  const decoded = utf8Of(code);
  const text = decoded ?? new TextDecoder("latin1").decode(code);
  const positions = new Int32Array(code.length + 1);
  let position = 0;
  code.forEach((byte, offset) => {
    const continues = decoded !== undefined && (byte & 0xc0) === 0x80;
    positions[offset] = continues ? positions[offset - 1] : position;
    if (!continues) position += decoded !== undefined && byte >= 0xf0 ? 2 : 1;
  });
  positions[code.length] = text.length;
  // The viewer would take a CR for a line break, and CRLF for one character.
  return { text: text.replaceAll("\r", "␍"), positions };
}

function whitespaceRows(code: Uint8Array, dialect: Dialect): Row[] {
  const glyphs = (start: number, end?: number): string =>
    Array.from(code.subarray(start, end), (byte) => GLYPHS[byte] ?? "")
      .join("")
      .padEnd(GLYPH_COLUMNS);
  const { instructions, error } = disassemble(code, dialect);
  const rows = instructions.map((instruction): Row => {
    const { op, offset, end } = instruction;
    return [offset, `${glyphs(offset, end)} ${op === "label" ? "" : "  "}${formatInstruction(instruction)}`];
  });
  return error ? [...rows, [error.offset, `${glyphs(error.offset)}   ; ${error.message}`]] : rows;
}

function wasmRows(code: Uint8Array): Row[] {
  const reader = new BinaryReader();
  reader.setData(code.slice().buffer, 0, code.length);
  const disassembler = new WasmDisassembler();
  disassembler.addOffsets = true;
  disassembler.disassembleChunk(reader);
  const { lines, offsets = [] } = disassembler.getResult();
  return lines.map((text, index) => [offsets[index], text]);
}

function joined(rows: readonly Row[], bytes: number): Listing {
  const positions = new Int32Array(bytes + 1);
  let position = 0;
  rows.forEach(([offset, text], index) => {
    positions.fill(position, offset, rows[index + 1]?.[0]);
    position += text.length + 1;
  });
  const text = rows.map(([, text]) => text).join("\n");
  positions[bytes] = text.length;
  return { text, positions };
}
