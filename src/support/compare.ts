export function bytesOf(data: string | Uint8Array): Uint8Array {
  return typeof data === "string" ? new TextEncoder().encode(data) : data;
}

/** Whether two outputs are the same, whole, but for white space at the very end. */
export function sameOutput(expected: string | Uint8Array, actual: string | Uint8Array): boolean {
  return firstDifference(expected, actual) === undefined;
}

/** The same, with white space at the very start ignored too. */
export function sameWhenStripped(expected: string | Uint8Array, actual: string | Uint8Array): boolean {
  const [wanted, got] = [expected, actual].map(bytesOf).map((bytes) =>
    bytes.subarray(
      Math.max(
        0,
        bytes.findIndex((byte) => !isSpace(byte)),
      ),
    ),
  );
  return sameOutput(wanted, got);
}

/** The offset of the first byte at which `sameOutput` finds a difference. */
export function firstDifference(
  expected: string | Uint8Array,
  actual: string | Uint8Array,
): number | undefined {
  const [wanted, got] = [trimmed(bytesOf(expected)), trimmed(bytesOf(actual))];
  const at = wanted.findIndex((byte, index) => byte !== got[index]);
  if (at >= 0) return at;
  return got.length > wanted.length ? wanted.length : undefined;
}

function isSpace(byte: number): boolean {
  return byte === 32 || (byte >= 9 && byte <= 13);
}

function trimmed(bytes: Uint8Array): Uint8Array {
  return bytes.subarray(0, bytes.findLastIndex((byte) => !isSpace(byte)) + 1);
}
