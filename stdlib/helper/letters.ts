/** Arithmetic on a character gives a number, though the script may mean a character. This tells which. */
import type { Engine } from "./engine.ts";
import type { Item } from "./item.ts";

/** The codes of `0`, `A` and `a`, and those before the letters. Beside a character, each stands for one. */
const FIRST_CODES = [48, 64, 65, 96, 97];
const CASE_DISTANCE = 32;

export function charactersIn(engine: Engine, value: unknown): number | undefined {
  if (typeof value === "string") return 1;
  if (!engine.isItem(value)) return undefined;
  return value.place.type === "char" ? 1 : (value.number ?? value).characters;
}

/** Notes on the result what it has of its operands' characters. */
export function traceLetters(engine: Engine, result: Item, op: string, left: unknown, right: unknown): Item {
  const counts = [left, right].map((operand) => charactersIn(engine, operand));
  if (counts.every((count) => count === undefined) || right === 0) return result;
  const [a, b] = [left, right].map(
    (operand, i) => counts[i] ?? Number(FIRST_CODES.includes(operand as number)),
  );
  result.characters = { add: a + b, sub: a - b }[op] ?? 0;
  const isFirst = (operand: unknown): boolean =>
    typeof operand === "string" || FIRST_CODES.includes(operand as number);
  result.isLetter =
    result.characters === 1 && (right === CASE_DISTANCE || (op === "add" && [left, right].some(isFirst)));
  return result;
}

/** Whether it can only be meant as a character. Before a loop, 0 and -1 stand for none yet. */
export function isCharacter(engine: Engine, value: unknown, isInLoop: boolean): boolean {
  if (!engine.isItem(value)) return typeof value === "string" || (isInLoop && (value === 0 || value === -1));
  return value.place.type === "char" || Boolean(value.isLetter);
}

/** The value to print or to turn into text. */
export function shown(engine: Engine, value: unknown): unknown {
  if (!engine.isItem(value) || value.place.type !== "int" || value.characters !== 1) return value;
  if (value.isLetter) return engine.call("asChar", [value]);
  const [character, number] = engine.spell("x.asChar() x.asInt()", "chr(x) int(x)").split(" ");
  return engine.fail(
    `${engine.describe(value)} comes from a character, but would be shown as a number. ` +
      `Write \`${character}\` for the character, or \`${number}\` for the number`,
  );
}
