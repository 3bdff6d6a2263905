/** A whole program: its constants and globals, the reads that it opens with, its work, and what it shows. */
import type { Dice } from "../../../support/dice.ts";
import type { Pair } from "../reach/constructs.ts";
import { type Nest, nestFor } from "./aims/nest.ts";
import { applied, type Numeric, someOperator } from "./arithmetic.ts";
import { block, type Code, code, type Draft, featuresOf, featuring, nameOf, pruned, textOf } from "./code.ts";
import { SHARE_OF_PROGRAMS } from "./features.ts";
import { someHazard } from "./hazards.ts";
import { openingRead, passThrough, someTail, someTailNumbers } from "./input.ts";
import { literal, scalar, someInt, someType } from "./literals.ts";
import { shown } from "./output.ts";
import { type Scope, Writer } from "./scope.ts";
import { isScalar, isString, outcome, type Scalar } from "./shapes.ts";
import { declaration, statement } from "./statements.ts";

export interface DraftOptions {
  readonly size: number;
  readonly faults: boolean;
  readonly without: ReadonlySet<string>;
  /** A pair that the program should reach. */
  readonly aim?: Pair;
}

const BIG_INTEGERS_NEED = ["library", "struct", "string"];
const TRIES_WITH_AN_AIM = 3;

export function someDraft(dice: Dice, options: DraftOptions): Draft {
  const unlucky = SHARE_OF_PROGRAMS.flatMap(([share, features]) => (dice.chance(share) ? [] : features));
  let nest = options.aim && nestFor(dice, options.aim);
  const needed = [...(unlucky.includes("big integer") ? [] : BIG_INTEGERS_NEED), ...(nest?.needs ?? [])];
  if (nest?.needs.some((feature) => options.without.has(feature))) nest = undefined;
  const banned = new Set([...options.without, ...unlucky.filter((feature) => !needed.includes(feature))]);
  // A guard or a helper can bring in a feature that nobody chose; the few such drafts are drawn again.
  for (let tries = 0; ; tries++) {
    const writer = new Writer(dice, banned, options.faults, dice.int(1, options.size));
    const draft = pruned(attempt(writer, options, tries < TRIES_WITH_AN_AIM ? nest : undefined));
    const features = [...draft.items.values()].flatMap(featuresOf);
    if (!features.some((feature) => options.without.has(feature))) return draft;
  }
}

function attempt(writer: Writer, options: DraftOptions, nest?: Nest): Draft {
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
  const work: (Code | undefined)[] = nest?.write(scope) ?? [];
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

function defineConstant(scope: Scope): void {
  const { dice, writer } = scope;
  const name = writer.fresh("K");
  const earlier = writer.globals.find(({ shape }) => shape.kind === "int");
  const number = (): Numeric => scalar("int", someInt(dice));
  const left = earlier ? { code: nameOf(earlier.name), shape: earlier.shape as Scalar } : number();
  const [op, right] = [someOperator(scope), number()];
  const computed = dice.chance(0.5) && outcome(op, left.shape.range, right.shape.range);
  const type = someType(writer);
  const made = computed
    ? applied(left, op, right)
    : isScalar(type) || isString(type)
      ? literal(dice, type)
      : number();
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
