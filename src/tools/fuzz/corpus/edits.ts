/**
 * Ways to vary a real program. An edit need not keep the program's meaning, which is worked out afresh, nor
 * even its types: what does not compile or does not end is dropped.
 */
import { obtain } from "../../../../ir/obtain.ts";
import type { Dice } from "../../../support/dice.ts";
import { someInt } from "../eso/literals.ts";
import { offsetsReached, type Specimen } from "./specimen.ts";
import {
  type Binding,
  BODY,
  type Extent,
  isDeclaration,
  namesIn,
  type Part,
  renamed,
  type Syntax,
} from "./syntax.ts";

/** A program that is being varied. */
export interface Subject {
  readonly dice: Dice;
  readonly syntax: Syntax;
  readonly input: Uint8Array;
  /** Another program of the corpus, to take code from. */
  readonly donor: Specimen;
  /** An ending for new names. */
  readonly suffix: string;
}

export interface Edited {
  readonly text: string;
  readonly input?: Uint8Array;
}

type Edit = (subject: Subject) => Edited | string | undefined;

// biome-ignore format: a line for each group of operators that take the same types
const OPERATORS = [
  ["+", "-", "*", "/", "%"], ["&", "|", "^", "<<", ">>", "+"], ["<", "<=", ">", ">=", "==", "!="], ["&&", "||"],
];

const FIRST_VALUES: Readonly<Record<string, readonly string[]>> = {
  int: ["0", "1", "2", "7", "12"],
  char: ["'a'", "'7'", "' '"],
  bool: ["true", "false"],
  string: ['"ab 1"', '"zaz"', '""'],
  "[int]": ["[3, 1, 2]", "[0; 12]", "[1, 1, 0, 2, 300]"],
  "[bool]": ["[true, false, true]"],
  "[string]": ['["b", "aa", ""]'],
  "[[int]]": ["[[1, 2], [3, 0], [2, 2]]"],
};

function pick<T>(dice: Dice, items: readonly T[]): T | undefined {
  return items.length > 0 ? dice.pick(items) : undefined;
}

/** One statement, or a few in a row. */
function someStatements(dice: Dice, syntax: Syntax, among = syntax.statements): Extent | undefined {
  const first = pick(dice, among);
  if (!first) return undefined;
  const rest = (first.parent as Part).children.filter(({ start }) => start >= first.start);
  // What a `let` declares is needed to the end of its block.
  const count = isDeclaration(first) ? rest.length : Math.min(rest.length, dice.pick([1, 1, 1, 2, 3]));
  return { start: first.start, end: rest[count - 1].end };
}

function before({ start }: Extent): Extent {
  return { start, end: start };
}

function usedIn(syntax: Syntax, extent: Extent): Binding[] {
  const names = namesIn(syntax.textOf(extent));
  return syntax.visibleAt(extent.start).filter(({ name, isGlobal }) => names.has(name) && !isGlobal);
}

function inLoop({ dice, suffix }: Subject, body: string): string {
  const turn = `turn${suffix}`;
  const head = dice.pick([
    `for ${turn} in 0..${dice.int(1, 3)} {`,
    `for ${turn} in [4, 9] {`,
    `for ${turn} in "ab" {`,
    `let turns${suffix} = [1, 2];\nfor ${turn} in turns${suffix} {`,
    `let ${turn} = 2;\nwhile ${turn} > 0 {\n${turn} -= 1;`,
  ]);
  return `${head}\n${dice.chance(0.5) ? `print(${turn});\n` : ""}${body}\n}`;
}

function printOf({ name, type }: Binding, suffix: string): string {
  if (["int", "char", "bool", "string"].includes(type)) return `println(${name});`;
  const item = { name: `item${suffix}`, type: type.slice(1, -1) } as Binding;
  return type.startsWith("[") ? `for ${item.name} in ${name} { ${printOf(item, `${suffix}_`)} }` : "";
}

const wrapInLoop: Edit = (subject) => {
  const { dice, syntax } = subject;
  const extent = someStatements(dice, syntax);
  return extent && syntax.with(extent, inLoop(subject, syntax.textOf(extent)));
};

/** The variables that the statements use become parameters. */
function moveToFunction(recursive: boolean): Edit {
  return (subject) => {
    const { dice, syntax, suffix } = subject;
    const extent = someStatements(dice, syntax);
    if (!extent) return undefined;
    const [name, depth, variables] = [`moved${suffix}`, `depth${suffix}`, usedIn(syntax, extent)];
    const callAt = (value: string): string =>
      `${name}(${[value, ...variables.map((v) => v.name)].join(", ")});`;
    const again = callAt(`${depth} - 1`);
    const steps = dice.shuffled([syntax.textOf(extent), ...(recursive ? [again] : [])]).join("\n");
    const shown = variables.filter(() => dice.chance(0.4)).map((variable) => printOf(variable, suffix));
    const params = [`${depth}: int`, ...variables.map((v) => `${v.name}: ${v.type}`)].join(", ");
    const body = [
      ...(recursive ? [`if ${depth} == 0 { return; }`] : []),
      recursive && dice.chance(0.5) ? inLoop(subject, steps) : steps,
      ...shown,
    ];
    const calls = dice.list(recursive ? 1 : dice.int(1, 2), () => callAt("2")).join("\n");
    return `${syntax.with(extent, calls)}fn ${name}(${params}) {\n${body.join("\n")}\n}\n`;
  };
}

/** A statement inside a function gets a call of that function beside it, which a global counter keeps in bounds. */
const callItself: Edit = ({ dice, syntax, suffix }) => {
  const statement = pick(dice, syntax.statements);
  if (!statement) return undefined;
  const item = syntax.items.find(({ start, end }) => start <= statement.start && statement.start < end);
  const name = item && /^fn\s+(\w+)/.exec(syntax.textOf(item))?.[1];
  const body = item?.children.find(({ kind }) => kind === BODY);
  if (!body || name === undefined || name === "main") return undefined;
  const args = syntax.visibleAt(body.start).flatMap((each) => (each.isGlobal ? [] : each.name));
  const call = `if calls${suffix} < ${dice.int(1, 3)} { calls${suffix} += 1; ${name}(${args.join(", ")}); }\n`;
  return `${syntax.with(before(statement), call)}let calls${suffix} = 0;\n`;
};

const donated = new WeakMap<Specimen, Map<string, string>>();

/** The donor's whole text, under names of its own. What the program does not call is never built. */
function donorText({ donor, suffix }: Subject): string {
  const names = donor.syntax?.names ?? [];
  const texts = donated.get(donor) ?? new Map<string, string>();
  donated.set(donor, texts);
  return obtain(texts, suffix, () =>
    renamed(donor.text, (name) => (names.includes(name) ? name + suffix : undefined)),
  );
}

/** Puts statements of the donor before a statement. Their variables become ours, where the types allow. */
function splice(subject: Subject, place: Extent | undefined, guard?: string): string | undefined {
  const { dice, syntax, donor, suffix } = subject;
  const theirs = donor.syntax;
  const extent = theirs && someStatements(dice, theirs);
  if (!place || !theirs || !extent) return undefined;
  const names = new Map(theirs.names.map((name) => [name, name + suffix]));
  const lets: string[] = [];
  const shown: string[] = [];
  for (const variable of usedIn(theirs, extent)) {
    const { name, type } = variable;
    const ours = pick(
      dice,
      syntax.visibleAt(place.start).filter((each) => each.type === type),
    );
    names.set(name, ours && dice.chance(0.8) ? ours.name : name + suffix);
    if (names.get(name) === ours?.name) continue;
    if (!FIRST_VALUES[type]) return undefined;
    lets.push(`let ${name}${suffix} = ${dice.pick(FIRST_VALUES[type])};`);
    shown.push(printOf({ ...variable, name: name + suffix }, suffix));
  }
  const text = theirs.textOf(extent);
  const lines = [...lets, renamed(text, (name) => names.get(name)), ...shown];
  const needsDonor = theirs.names.some((name) => namesIn(text).has(name));
  const block = `${guard ? `if ${guard} ` : ""}{\n${lines.join("\n")}\n}\n`;
  return syntax.with(before(place), block) + (needsDonor ? donorText(subject) : "");
}

/** Both programs, one after the other. */
const join: Edit = (subject) => {
  const { dice, syntax, donor, suffix, input } = subject;
  const run = pick(dice, donor.runs);
  if (!run) return undefined;
  const first = renamed(syntax.text, (name) => (name === "main" ? `first${suffix}` : undefined));
  const lineEnd = input.length === 0 || input.at(-1) === 10 ? [] : [10];
  return {
    text: `${first}${donorText(subject)}fn main() {\nfirst${suffix}();\nmain${suffix}();\n}\n`,
    input: Uint8Array.from([...input, ...lineEnd, ...run.input]),
  };
};

/** The output stays the same, but what the compiler can prove about the code round it does not. */
const changeUnreached: Edit = (subject) => {
  const { dice, syntax, input } = subject;
  const reached = offsetsReached(syntax.text, input);
  const unreached = syntax.statements.filter(({ start }) => reached && !reached.has(start));
  if (unreached.length === 0 || dice.chance(0.3)) {
    return splice(subject, pick(dice, syntax.statements), "peek_char() == '\\x01'");
  }
  const extent = someStatements(dice, syntax, unreached) as Extent;
  return dice.chance(0.5) ? syntax.with(extent, "") : splice(subject, extent);
};

const changeConstant: Edit = ({ dice, syntax }) => {
  const number = pick(
    dice,
    syntax.expressions.filter(({ kind }) => kind === "number"),
  );
  if (!number) return undefined;
  const old = Number(syntax.textOf(number).replaceAll("_", "")) || 0;
  const value = dice.pick([old + 1, old - 1, old * 2, -old, someInt(dice), someInt(dice)]);
  return syntax.with(number, value < 0 ? `(${value})` : String(value));
};

const changeOperator: Edit = ({ dice, syntax }) => {
  const binary = pick(
    dice,
    syntax.expressions.filter(({ kind, children }) => kind === "binary" && children.length === 2),
  );
  if (!binary) return undefined;
  const between = { start: binary.children[0].end, end: binary.children[1].start };
  const text = syntax.textOf(between).replace(/[^\s()]+/, (old) => {
    return dice.pick(OPERATORS.find((group) => group.includes(old)) ?? [old]);
  });
  return syntax.with(between, text);
};

const changeVariable: Edit = ({ dice, syntax }) => {
  const use = pick(
    dice,
    syntax.expressions.filter(({ kind }) => kind === "name"),
  );
  if (!use) return undefined;
  const variables = syntax.visibleAt(use.start);
  const old = variables.find(({ name }) => name === syntax.textOf(use));
  const other = pick(
    dice,
    variables.filter((variable) => variable !== old && variable.type === old?.type),
  );
  return other && syntax.with(use, other.name);
};

/** Drops statements, or copies them to another place. */
const rearrange: Edit = ({ dice, syntax }) => {
  const extent = someStatements(dice, syntax);
  if (!extent || dice.chance(0.3)) return extent && syntax.with(extent, "");
  return syntax.with(before(dice.pick(syntax.statements)), `{\n${syntax.textOf(extent)}\n}\n`);
};

const showVariable: Edit = ({ dice, syntax, suffix }) => {
  const place = pick(dice, syntax.statements);
  const variable = place && pick(dice, syntax.visibleAt(place.start));
  return place && variable && syntax.with(before(place), `${printOf(variable, suffix)}\n`);
};

export const EDITS: readonly (readonly [weight: number, edit: Edit])[] = [
  [3, wrapInLoop],
  [3, moveToFunction(true)],
  [1.5, moveToFunction(false)],
  [2, callItself],
  [3, (subject) => splice(subject, pick(subject.dice, subject.syntax.statements))],
  [0.7, join],
  [2, changeUnreached],
  [2, changeConstant],
  [1.5, changeOperator],
  [1.5, changeVariable],
  [1.5, rearrange],
  [1.5, showVariable],
];
