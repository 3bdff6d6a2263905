/** Short ways to say numbers and formulas. A noun phrase is a power of two, so all else is arithmetic. */
import { INT_MAX, INT_MIN } from "../../ir/range.ts";
import { BINARY_OPERATORS, UNARY_OPERATORS } from "../../runtime/shakespeare/words.ts";
import { type Formula, formula, isFormula, type Known, sameValue, type Value } from "./script.ts";

export const PHRASES = { ...UNARY_OPERATORS, ...BINARY_OPERATORS };
const OWN_BYTES = new Map(
  Object.entries(PHRASES).map(([operator, { length }]) => [
    operator,
    length + (operator in BINARY_OPERATORS ? "  and ".length : 1),
  ]),
);

/** Every number up to this size is found by search. */
const TABLE_LIMIT = 300;
/** So that arithmetic on a base is exact, here and in the play. */
const LARGEST_BASE = 2 ** 40;
const NAME_BYTES = 4;
/** Phrases up to this long are tried as the second operand. */
const SHORT_BYTES = 40;

interface Spelling {
  readonly value: Value;
  readonly bytes: number;
}

/** About how long the value is in a play. Its numbers must be noun phrases. */
export function bytesOf(value: Value): number {
  if (isFormula(value))
    return value.operands.reduce<number>((sum, v) => sum + bytesOf(v), ownBytes(value.operator));
  return typeof value === "number" && value !== 0
    ? "a cat".length + "big ".length * Math.log2(Math.abs(value))
    : NAME_BYTES;
}

/** A number of 32 bits is said with none wider on the way, since spl2c has no more. */
function isInt(number: number): boolean {
  return number >= INT_MIN && number <= INT_MAX;
}

function ownBytes(operator: Formula["operator"]): number {
  return OWN_BYTES.get(operator) as number;
}

function plain(value: Value): Spelling {
  return { value, bytes: bytesOf(value) };
}

function applied(operator: Formula["operator"], a: Spelling, b?: Spelling): Spelling {
  const value = b ? formula(operator, a.value, b.value) : formula(operator, a.value);
  return { value, bytes: ownBytes(operator) + a.bytes + (b?.bytes ?? 0) };
}

function shortest(options: readonly Spelling[]): Spelling {
  return options.reduce((best, option) => (option.bytes < best.bytes ? option : best));
}

let table: ReadonlyMap<number, Spelling> | undefined;

function searchTable(): Map<number, Spelling> {
  const found = new Map([[0, plain(0)]]);
  const offer = (number: number, operator: Formula["operator"], a: Spelling, b?: Spelling): void => {
    if (Math.abs(number) > TABLE_LIMIT) return;
    if (a.bytes + (b?.bytes ?? 0) + ownBytes(operator) >= (found.get(number)?.bytes ?? Infinity)) return;
    found.set(number, applied(operator, a, b));
  };
  for (let power = 1; power <= TABLE_LIMIT; power *= 2)
    found.set(power, plain(power)).set(-power, plain(-power));
  for (let power = 8; power < TABLE_LIMIT ** 2; power *= 4)
    offer(Math.floor(Math.sqrt(power)), "root", plain(power));
  for (let round = 0; round < 3; round++) {
    const short = [...found].filter(([, { bytes }]) => bytes <= SHORT_BYTES);
    for (const [a, first] of found) {
      offer(a * 2, "twice", first);
      offer(a ** 2, "square", first);
      offer(a ** 3, "cube", first);
      if (a > 0) offer(Math.floor(Math.sqrt(a)), "root", first);
      if (a >= 3 && a <= 5) offer([6, 24, 120][a - 3], "factorial", first);
      for (const [b, second] of short) {
        offer(a + b, "sum", first, second);
        offer(a * b, "product", first, second);
        offer(a - b, "difference", first, second);
        offer(b - a, "difference", second, first);
      }
    }
  }
  return found;
}

function fromScratch(number: number): Spelling {
  table ??= searchTable();
  const small = table.get(number);
  if (small) return small;
  const size = Math.abs(number);
  const sign = Math.sign(number);
  const options: Spelling[] = [];
  const near = (base: number, spelling: Spelling): void => {
    const rest = number - base;
    if (isInt(number) && !isInt(base)) return;
    if (rest === 0) options.push(spelling);
    else if (Math.abs(rest) < size / 4) options.push(applied("sum", spelling, fromScratch(rest)));
  };
  const power = sign * 2 ** Math.round(Math.log2(size));
  if (Math.abs(number - power) <= TABLE_LIMIT && (isInt(Math.abs(power)) || !isInt(number)))
    near(power, plain(power));
  const side = Math.round(Math.sqrt(size));
  const square = applied("square", fromScratch(side));
  near(sign * side ** 2, sign > 0 ? square : applied("product", plain(-1), square));
  const edge = Math.round(Math.cbrt(number));
  near(edge ** 3, applied("cube", fromScratch(edge)));
  const halfEdge = Math.round(Math.cbrt(number / 2));
  if (Math.abs(number - 2 * halfEdge ** 3) <= 1)
    near(2 * halfEdge ** 3, applied("twice", applied("cube", fromScratch(halfEdge))));
  if (sign > 0 && isInt(number) && INT_MAX - number < TABLE_LIMIT)
    options.push(applied("difference", fromScratch(number + INT_MIN), fromScratch(INT_MIN)));
  return shortest(options);
}

/** The number by itself, or in terms of one or two characters whose values are known. */
function spellNumber(number: number, known: Known): Spelling {
  let best = fromScratch(number);
  if (best.bytes <= "a cat".length) return best;
  const offer = (option: Spelling): void => {
    if (option.bytes < best.bytes) best = option;
  };
  const holders = new Map([...known].map(([role, held]) => [held, role]));
  /** Offers the operator on the base and this other operand, if that is small or is held. */
  const combine = (
    operator: Formula["operator"],
    base: () => Spelling,
    other: number,
    isSecond = true,
  ): void => {
    const holder = holders.get(other);
    if (!holder && !(Number.isInteger(other) && Math.abs(other) <= TABLE_LIMIT)) return;
    const operand = holder ? plain(holder) : fromScratch(other);
    offer(isSecond ? applied(operator, base(), operand) : applied(operator, operand, base()));
  };
  for (const [held, role] of holders) {
    if (held === 0) continue;
    const name = (): Spelling => plain(role);
    const twice = (): Spelling => applied("twice", name());
    const square = (): Spelling => applied("square", name());
    for (const [value, base] of [
      [held, name],
      [held * 2, twice],
      [held * 4, () => applied("twice", twice())],
      [held ** 2, square],
      [held ** 2 * 2, () => applied("twice", square())],
      [held ** 3, () => applied("cube", name())],
    ] as const) {
      if (Math.abs(value) > LARGEST_BASE || (isInt(number) && !isInt(value))) continue;
      if (value === number) offer(base());
      combine("sum", base, number - value);
      combine("difference", base, value - number);
    }
    combine("difference", name, number + held, false);
    combine("product", name, number / held);
  }
  return best;
}

function spelling(value: Value, known: Known): Spelling {
  if (typeof value === "number") return spellNumber(value, known);
  if (!isFormula(value)) return plain(value);
  const spelt = spellFormula(value, known);
  return value.at && isFormula(spelt.value) ? { ...spelt, value: { ...spelt.value, at: value.at } } : spelt;
}

function spellFormula({ operator, operands }: Formula, known: Known): Spelling {
  const commutes = operator === "sum" || operator === "product";
  const [left, right] = commutes && typeof operands[0] === "number" ? operands.toReversed() : operands;
  const first = spelling(left, known);
  if (right === undefined) return applied(operator, first);
  if (commutes && sameValue(left, right)) return applied(operator === "sum" ? "twice" : "square", first);
  const options = [applied(operator, first, spelling(right, known))];
  if (typeof right !== "number") return options[0];
  if ((operator === "sum" || operator === "difference") && right !== INT_MIN) {
    options.push(
      right === 0
        ? first
        : applied(operator === "sum" ? "difference" : "sum", first, spellNumber(-right, known)),
    );
  } else if (operator === "product" && [2, 4, 8, 16].includes(right)) {
    let doubled = first;
    for (let factor = right; factor > 1; factor /= 2) doubled = applied("twice", doubled);
    options.push(doubled);
  }
  return shortest(options);
}

/** The same value in the fewest words found, with no numbers left but zero and powers of two. */
export function spell(value: Value, known: Known = new Map()): Value {
  return spelling(value, known).value;
}

/** The length of what `spell` gives. */
export function bytesToSay(number: number, known: Known = new Map()): number {
  return spellNumber(number, known).bytes;
}

/** That many different numbers that are short to say. */
export function cheapestNumbers(count: number): number[] {
  const candidates = Array.from({ length: count + 64 }, (_, index) =>
    index % 2 ? (index + 1) / 2 : 0 - index / 2,
  );
  const bytes = new Map(candidates.map((number) => [number, fromScratch(number).bytes]));
  return candidates.sort((a, b) => (bytes.get(a) as number) - (bytes.get(b) as number)).slice(0, count);
}
