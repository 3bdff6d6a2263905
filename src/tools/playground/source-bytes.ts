/**
 * An esolang program is bytes, and the editor holds text. In a program that is not UTF-8, each byte above 127
 * stands as a lone surrogate, as in Python's `surrogateescape`.
 */
import { utf8Of } from "../../support/literal.ts";

const ESCAPE = 0xdc00;

export function sourceOf(bytes: Uint8Array): string {
  const escaped = (byte: number): string => String.fromCharCode(byte > 127 ? ESCAPE + byte : byte);
  return utf8Of(bytes) ?? Array.from(bytes, escaped).join("");
}

export function bytesOf(source: string): Uint8Array {
  const encoder = new TextEncoder();
  const bytes = new Uint8Array(source.length * 3);
  let length = 0;
  for (const [index, piece] of source.split(/([\udc80-\udcff])/u).entries()) {
    if (index % 2 === 1) bytes[length++] = piece.charCodeAt(0) - ESCAPE;
    else length += encoder.encodeInto(piece, bytes.subarray(length)).written;
  }
  return bytes.slice(0, length);
}
