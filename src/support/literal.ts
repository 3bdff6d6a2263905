/** Bytes as an Eso string literal, and back. */

const ESCAPES: Readonly<Record<string, string>> = {
  n: "\n",
  r: "\r",
  t: "\t",
  0: "\0",
  "\\": "\\",
  '"': '"',
  "'": "'",
};

/** The bytes for the text between a literal's quotes. Throws a `SyntaxError` for an unknown escape. */
export function unquote(body: string): Uint8Array {
  const encoder = new TextEncoder();
  const pieces = body.split(/(\\x[\da-fA-F]{2}|\\.)/su).flatMap((piece, index) => {
    if (index % 2 === 0) return [...encoder.encode(piece)];
    if (piece.length === 4) return Number.parseInt(piece.slice(2), 16);
    const character = ESCAPES[piece[1]];
    if (character === undefined) throw new SyntaxError(`unknown escape ${piece}`);
    return character.charCodeAt(0);
  });
  return Uint8Array.from(pieces);
}

/** A literal with its quotes, on one line, in which nothing is invisible or acts on a terminal. */
export function quote(data: string | Uint8Array): string {
  const hex = (byte: number): string => `\\x${byte.toString(16).padStart(2, "0")}`;
  const escaped = (character: string): string => {
    const letter = Object.keys(ESCAPES).find((key) => ESCAPES[key] === character);
    return letter ? `\\${letter}` : Array.from(new TextEncoder().encode(character), hex).join("");
  };
  const visible = (text: string): string => text.replace(/["\\\p{C}]|[^\P{Z} ]/gu, escaped);
  const text = typeof data === "string" ? data : utf8Of(data);
  if (text !== undefined) return `"${visible(text)}"`;
  const bytes = Array.from(data as Uint8Array, (byte) =>
    byte > 127 ? hex(byte) : visible(String.fromCharCode(byte)),
  );
  return `"${bytes.join("")}"`;
}

/** The text that the bytes spell, if they are valid UTF-8. */
export function utf8Of(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}
