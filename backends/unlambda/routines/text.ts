/**
 * Input and output. `?x` can only say whether the current character is `x`, and `.x` can only print `x`, so
 * to turn bytes into numbers and back takes a table with an entry for each.
 *
 * The reader is a pair: the result of the last read, and whether the current character is still to be taken.
 * A NUL is never taken, so it ends the input.
 */
import { CR, LF, MINUS, PLUS, SPACE, TAB, ZERO } from "../../../ir/primitives/input.ts";
import type { ByteHandling } from "../high-bytes.ts";
import { DOUBLE } from "./numbers.ts";

/** Whether the current character is one of these. */
function isOneOf(...bytes: number[]): string {
  return `(is ${anyOf(bytes)})`;
}

function anyOf(bytes: readonly number[]): string {
  return bytes.map((byte) => `?${byte}`).reduce((rest, test) => `(S ${test} ${rest})`);
}

function digits(test: (digit: number) => unknown): number[] {
  return [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].filter(test).map((digit) => ZERO + digit);
}

/** The function from n to the printer of the digit `first + n * stride`. */
function digitPrinters(first: number, stride: number): string {
  const printer = `.${ZERO + first}`;
  if (first + stride > 9) return `(K ${printer})`;
  const evens = first + 2 * stride > 9 ? "V" : digitPrinters(first, 2 * stride);
  return `(node ${printer} ${evens} ${digitPrinters(first + stride, 2 * stride)})`;
}

function allBytes(bits: number): number[] {
  return Array.from({ length: 2 ** bits }, (_, byte) => byte);
}

/** Takes 2^bits arguments, makes a leaf of each, and joins those two by two. It uses no other routine. */
function balancedTree(bits: number, leaf: string, join: string): string {
  const doubling = `(gather k: gather (a: gather (b: k ({${join} a} b))))`;
  return `(${bits === 7 ? "SEVEN" : "EIGHT"} ${doubling} (k x: k (${leaf} x)) I)`;
}

/**
 * Given `b ↦ b k`, applies `k` to the value of the current character, if the table has it. The highest bytes
 * are tried first, since most text is small letters.
 */
function testTable(bits: number): string {
  const leaf = "(test n: S test (K n))";
  const join = `(a b n: S (b (odd n)) (a (${DOUBLE} n)))`;
  const tests = allBytes(bits).map((byte) => `?${byte}`);
  return `${balancedTree(bits, leaf, join)} ${tests.join(" ")} 0`;
}

/** The function from a byte to its printer, and from any greater number to `v`. */
function printerTable(bits: number): string {
  const reversed = (byte: number): number =>
    Number.parseInt([...byte.toString(2).padStart(bits, "0")].reverse().join(""), 2);
  const printers = allBytes(bits).map((byte) => `.${reversed(byte)}`);
  return `${balancedTree(bits, "(p: node p V V)", "(a b: node (a 0) a b)")} ${printers.join(" ")}`;
}

/** Leaves the character after the number. `guard` is a routine to apply where the digits should start. */
function intReader(guard: string): string {
  return `reader: (there: ${isOneOf(MINUS)} (onFirst negate) I
      (readDigits (${guard} (${isOneOf(MINUS, PLUS)} advance I there))))
    ({while ${anyOf([SPACE, LF, CR, TAB])} advance} (fill reader))`;
}

/** The same with no reader, for a number whose first character or space is the current one. */
function currentIntReader(guard: string): string {
  return `x: (y: ${isOneOf(MINUS)} negate I
      ({while ${anyOf(digits(() => true))} (sum: K (add (digit I) (timesTen sum)) (READ I))}
        (K 0 (${guard} (${isOneOf(MINUS, PLUS)} READ I y)))))
    ({while ${anyOf([SPACE, LF, CR, TAB])} READ} x)`;
}

export function textRoutines({ input, output }: ByteHandling) {
  const highByte = input === "opaque" ? "REPRINT (p: opaque p)" : "128";
  const known = input === "opaque" ? "blurred" : "I";
  return {
    /** Turns `@` or a test, which answer with `i` or `v`, into a truth value. */
    is: "test: C (k: K F (test (b: b k T)))",
    /** Reads a character, and says whether there was one. */
    advance: "_: is READ",
    /** Makes sure that the current character is one still to be taken, and says whether there is one. */
    fill: "reader: reader F (K T) advance I",
    /** The reader of a program that leaves no character for a later read. */
    freshReader: `_: pair V ${isOneOf(0)}`,
    testTable: testTable(input === "exact" ? 8 : 7),
    currentByte: `_: C (k: K (${input === "exact" ? "V" : highByte}) (testTable (b: b k)))`,
    take: `_: pair (currentByte I) ${isOneOf(0)}`,
    readChar: "reader: fill reader take (K (pair 0 F)) I",
    peekChar: "reader: fill reader (_: pair (currentByte I) T) (K (pair 0 F)) I",
    afterReturn: `there: ${isOneOf(LF)} (pair 0 F) (pair ${CR} there)`,
    readLineChar: `reader: fill reader
      (_: ${isOneOf(LF)} (K (pair 0 F)) (${isOneOf(CR)} (x: afterReturn (advance x)) take) I)
      (K (pair 0 F)) I`,
    /** `readRest reader array` pushes the reader's last byte, and the rest of its line. */
    readRest: `loop (reader: isZero (${known} (reader T))
      (r _ array: pair array (r F))
      (r f: (next array: next (push (r T) array)) (f (readLineChar r) f))
      reader)`,
    readLine: "reader: readRest (readLineChar reader) emptyArray",

    /** Applies `step` for as long as the current character passes the test. */
    while: "test step: loop (x: is test (y f: f (step y) f) K x)",
    digit: `_: (bit: ${[1, 2, 4, 8].reduceRight(
      (higher, weight) => `bit ${anyOf(digits((digit) => digit & weight))} (${higher})`,
      "0",
    )}) (test: is test odd double)`,
    timesTen: "n: double (add n (double (double n)))",
    readDigits: `there: {while ${anyOf(digits(() => true))}
      (sum: pair (add (digit I) (timesTen (sum T))) (advance I))} (pair 0 there)`,
    readInt: intReader(""),
    readCheckedInt: intReader("needDigit"),
    readCurrentInt: currentIntReader(""),
    readCurrentCheckedInt: currentIntReader("needDigit"),
    needDigit: `x: is ${anyOf(digits(() => true))} I NO_NUMBER x`,
    takeSpace: `onSecond (there: ${isOneOf(CR)}
      (x: advance x (${isOneOf(LF)} F T) F) (${isOneOf(SPACE, LF, TAB)} (K F) I) there)`,

    /** These print all but the last character, and give the printer of that. */
    writeNatural: `loop (n f: {divideNaturals 10} n (q: isZero q (K I) (g: g q g) f ${digitPrinters(0, 1)}))`,
    writeInt: `n: writeNatural (isNegative n (m: .${MINUS} (negate m)) I n)`,

    printer: printerTable(output === "full" ? 8 : 7),
    checkedPrinter: "n: order n 128 F printer stop n",
    /** `reveal n f x` is `f` of the printer of an opaque byte, and `x` for a number. */
    reveal: "n: n F F (K F) (K F)",
    blurred: "n: reveal n (K 128) n",
    known: "n: reveal n stop n",
    stop: "HIGH_BYTE_ERROR",
    /** Takes the function that gives the printer of a number. */
    opaquePrinter: "plain n: reveal n K plain n",
  } as const;
}
