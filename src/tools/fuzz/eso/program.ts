/** A whole program: its constants and globals, the reads that it opens with, its work, and what it shows. */
import type { Dice } from "../../../support/dice.ts";
import type { Pair } from "../reach/constructs.ts";
import { nestFor } from "./aims/nest.ts";
import { applied, type Numeric, someOperator } from "./arithmetic.ts";
import { block, type Code, code, type Draft, featuresOf, featuring, nameOf, pruned, textOf } from "./code.ts";
import { fitting } from "./expressions.ts";
import { SHARE_OF_PROGRAMS } from "./features.ts";
import { someHazard } from "./hazards.ts";
import { openingRead, passThrough, someTail, someTailNumbers } from "./input.ts";
import { literal, scalar, someInt, someTheme, someType } from "./literals.ts";
import { shown } from "./output.ts";
import { ARRAY_PATTERNS } from "./patterns/arrays.ts";
import { FORM_PATTERNS } from "./patterns/forms.ts";
import { NOTATION_PATTERNS } from "./patterns/notations.ts";
import { OVERFLOW } from "./patterns/overflow.ts";
import { type Pattern, written } from "./patterns/pattern.ts";
import { SCALAR_PATTERNS } from "./patterns/scalars.ts";
import { type Planted, type Scope, Writer } from "./scope.ts";
import { outcome, type Scalar } from "./shapes.ts";
import { declaration, statement } from "./statements.ts";

export interface DraftOptions {
  readonly size: number;
  readonly faults: boolean;
  readonly without: ReadonlySet<string>;
  /** A pair that the program should reach. */
  readonly aim?: Pair;
}

const BIG_INTEGERS_NEED = ["library", "struct", "string"];
const THEMES_NEED = ["array", "string", "struct", "nested array", "function", "global"];
const PATTERNS = [...SCALAR_PATTERNS, ...ARRAY_PATTERNS, ...FORM_PATTERNS, ...NOTATION_PATTERNS];
/** Of the programs that have no aim. */
const PATTERN_SHARE = 0.55;
const TRIES_WITH_AN_AIM = 3;

export function someDraft(dice: Dice, options: DraftOptions): Draft {
  const unlucky = SHARE_OF_PROGRAMS.flatMap(([share, features]) => (dice.chance(share) ? [] : features));
  let nest = options.aim && nestFor(dice, options.aim);
  const pattern = !nest && dice.chance(PATTERN_SHARE) ? somePattern(dice, options) : undefined;
  const themed =
    !pattern && dice.chance(nest ? 0.1 : 0.4) && !THEMES_NEED.some((each) => options.without.has(each));
  const needed = [
    ...(pattern?.[1] ?? []),
    ...(themed ? THEMES_NEED : []),
    ...(unlucky.includes("big integer") ? [] : BIG_INTEGERS_NEED),
    ...(nest?.needs ?? []),
  ];
  if (nest?.needs.some((feature) => options.without.has(feature))) nest = undefined;
  const banned = new Set([...options.without, ...unlucky.filter((feature) => !needed.includes(feature))]);
  // A guard or a helper can bring in a feature that nobody chose; the few such drafts are drawn again.
  for (let tries = 0; ; tries++) {
    const writer = new Writer(dice, banned, options.faults, dice.int(1, options.size));
    if (pattern) writer.budget >>= 2;
    if (themed) writer.theme = someTheme(writer);
    const core: Planted | undefined = pattern ? (scope) => [written(scope, pattern)] : nest?.write;
    const draft = pruned(attempt(writer, options, tries < TRIES_WITH_AN_AIM ? core : undefined));
    const features = [...draft.items.values()].flatMap(featuresOf);
    if (!features.some((feature) => options.without.has(feature))) return draft;
  }
}

function somePattern(dice: Dice, { faults, without }: DraftOptions): Pattern | undefined {
  const pattern =
    faults && dice.chance(0.5) ? OVERFLOW : dice.weighted(PATTERNS.map((each) => [each[0], each] as const));
  return pattern[1].some((feature) => without.has(feature)) ? undefined : pattern;
}

/** `core` writes what the program is built round. */
function attempt(writer: Writer, options: DraftOptions, core?: Planted): Draft {
  const { dice } = writer;
  writer.tailNumbers = someTailNumbers(dice);
  const scope: Scope = { writer, dice, locals: [], repeats: 1, nesting: 0, inLoop: false, walked: [] };
  if (writer.allows("constant")) dice.list(dice.int(1, 2), () => defineConstant(scope));
  if (writer.allows("global")) dice.list(dice.int(1, 2), () => defineGlobal(writer));
  const opening: (Code | undefined)[] = [];
  if (writer.allows("high bytes") && dice.chance(0.6)) opening.push(passThrough(writer));
  for (let left = dice.int(2, 3 + Math.floor(writer.budget / 6)); left > 0; left--) {
    const read = openingRead(scope);
    opening.push(read && declaration(scope, read));
  }
  const work: (Code | undefined)[] = [...themedVariables(scope), ...(core?.(scope) ?? [])];
  let hazardAt = options.faults && dice.chance(0.7) ? dice.int(0, Math.max(0, writer.budget)) : -1;
  while (writer.budget > 0 || hazardAt >= 0) {
    if (writer.budget > 0) work.push(statement(scope));
    if (writer.budget > hazardAt || hazardAt < 0) continue;
    hazardAt = -1;
    const hazard = someHazard(scope);
    opening.push(...(hazard?.opening ?? []));
    work.push(hazard?.statement);
  }
  const results = shown(scope, [...writer.globals, ...scope.locals], 3 + Math.floor(options.size / 4));
  const all = [...opening, ...work, ...results].filter((each) => each !== undefined);
  writer.items.set("main", code`fn main() {\n${block(all)}}`);
  return { items: writer.items, tail: someTail(writer), cutShort: dice.chance(0.4) };
}

function themedVariables(scope: Scope): Code[] {
  const { dice, writer } = scope;
  const { theme } = writer;
  if (!theme) return [];
  writer.budget += 3;
  return dice.list(2, () => declaration(scope, fitting(scope, theme, 2)));
}

function defineConstant(scope: Scope): void {
  const { dice, writer } = scope;
  const name = writer.fresh("K");
  const earlier = writer.globals.find(({ shape }) => shape.kind === "int");
  const number = (): Numeric => scalar("int", someInt(dice));
  const left = earlier ? { code: nameOf(earlier.name), shape: earlier.shape as Scalar } : number();
  const [op, right] = [someOperator(scope), number()];
  const computed = dice.chance(0.5) && outcome(op, left.shape.range, right.shape.range);
  const type = someType(writer);
  const made = computed ? applied(left, op, right) : literal(dice, type);
  // Shrinking leaves it alone, since a constant that faults is an error.
  writer.items.set(name, {
    parts: [`const ${name} = ${textOf(made.code)};`],
    features: ["constant", ...featuresOf(made.code)],
  });
  writer.globals.push({ name, shape: made.shape, assignable: false });
}

function defineGlobal(writer: Writer): void {
  const name = writer.fresh("g");
  const initial = literal(writer.dice, someType(writer));
  writer.items.set(name, featuring(code`let ${name} = ${initial.code};`, "global"));
  writer.globals.push({ name, shape: initial.shape, assignable: true });
}
