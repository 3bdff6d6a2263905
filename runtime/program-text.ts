const LINE_FEED = 10;

const UTF_16: Readonly<Record<string, string>> = { "255,254": "utf-16le", "254,255": "utf-16be" };

export const UNMARKED_UTF_16 = "it looks like UTF-16 with no byte order mark; save the file as UTF-8 text";

/** A program as bytes with no byte order mark, converted to UTF-8 if its mark is that of UTF-16. */
export function programBytes(program: string | Uint8Array): Uint8Array {
  const bytes = typeof program === "string" ? new TextEncoder().encode(program) : program;
  if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) return bytes.subarray(3);
  const encoding = UTF_16[`${bytes[0]},${bytes[1]}`];
  return encoding ? new TextEncoder().encode(new TextDecoder(encoding).decode(bytes)) : bytes;
}

/** Whether every other byte at the start is zero. It chooses a message, and never an encoding. */
export function isUnmarkedUtf16(bytes: Uint8Array): boolean {
  return /^(?:(?:01){2,}|(?:10){2,})$/.test(bytes.subarray(0, 16).map(Math.sign).join(""));
}

/** The line and column, from 1, of a byte offset. A column counts characters, not UTF-8 bytes. */
export function placeOf(program: Uint8Array, offset: number): { line: number; column: number } {
  let line = 1;
  let column = 1;
  for (let at = 0; at < offset && at < program.length; at++) {
    if (program[at] === LINE_FEED) {
      line++;
      column = 1;
    } else if ((program[at] & 0xc0) !== 0x80) {
      column++;
    }
  }
  return { line, column };
}
