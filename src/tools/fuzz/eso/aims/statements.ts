/** A maker for each statement of `reach/constructs.ts`. */
import type { StatementConstruct } from "../../reach/constructs.ts";
import { block, type Code, code, featuring } from "../code.ts";
import { printed, printStatement } from "../output.ts";
import { heldIn, type Place } from "../places.ts";
import { type Scope, visible } from "../scope.ts";
import { type ArrayShape, isScalar, type Shape } from "../shapes.ts";
import { assignmentTo, declaration, leaving, pushTo, returning, updateOf } from "../statements.ts";
import { BLOCK_FORMS, LOOP_CONTEXTS, sometimes } from "./contexts.ts";
import { type Form, form, type Site } from "./form.ts";
import { declared, newGlobal, partOf, placeOf, type Stock, stocked } from "./stock.ts";

type Write = (site: Site) => void;

export function somePrint(scope: Scope): Code[] {
  return [printStatement(scope) ?? code`print('.');`];
}

/** Changes a part of a variable. The end of `main` shows only some variables, so this often shows it too. */
function change({ scope, lines }: Site, place: Place, write: (scope: Scope, place: Place) => Code): void {
  lines.push(write(scope, place));
  if (place.root.home === scope || scope.dice.chance(0.5)) lines.push(...printed(scope, placeOf(place.root)));
}

function stored(scope: Scope, place: Place): Code {
  const isUpdate = place.shape.kind === "int" && scope.dice.chance(0.4);
  return (isUpdate && updateOf(scope, place)) || assignmentTo(scope, place);
}

const updated = (scope: Scope, place: Place): Code => updateOf(scope, place) ?? assignmentTo(scope, place);
const pushed = (scope: Scope, place: Place): Code => pushTo(scope, place as Place<ArrayShape>);
const isArray = ({ kind }: Shape): boolean => kind === "array";

/** Changes a variable of the kind, or with `part`, such a part of one. */
function changing(stock: Stock, write: typeof stored, part?: (shape: Shape) => boolean): Form<Write> {
  const changeIt: Write = (site) => {
    const whole = stocked(site, stock);
    change(site, part ? partOf(site.scope, whole, part) : whole, write);
  };
  return form([], changeIt, { stock });
}

function changingWalked(write: typeof stored, part?: (shape: Shape) => boolean): Form<Write> {
  const changeIt: Write = (site) => {
    const { scope } = site;
    const walked = visible(scope).find(({ name }) => name === scope.walked.at(-1));
    const whole = walked?.assignable && isArray(walked.shape) ? placeOf(walked) : stocked(site, "array");
    change(site, part ? partOf(scope, whole, part) : whole, write);
  };
  return form([], changeIt, { within: ["for array", "for string"] });
}

function jumping(jump: (scope: Scope) => Code, within: Form<Write>["within"]): Form<Write> {
  const write: Write = ({ scope, lines }) => {
    if (scope.dice.chance(0.5)) lines.push(...somePrint(scope));
    lines.push(
      featuring(code`if ${sometimes(scope)} {\n${block([jump(scope)])}}`, "if"),
      ...somePrint(scope),
    );
  };
  return form([], write, { within });
}

function printingIn(context: keyof typeof BLOCK_FORMS): Form<Write> {
  const { write, ...rest } = BLOCK_FORMS[context];
  return { ...rest, write: (site) => write(site, somePrint) };
}

const copy: Write = (site) => {
  const { scope, lines } = site;
  const from = stocked(
    site,
    scope.writer.allows("nested array") && scope.dice.chance(0.3) ? "rows" : "array",
  );
  lines.push(declaration(scope, heldIn(from)));
  const to = placeOf(scope.locals[scope.locals.length - 1]);
  const [first, second] = scope.dice.shuffled([from, to]);
  change(site, partOf(scope, first, isScalar), stored);
  if (scope.dice.chance(0.4)) lines.push(assignmentTo(scope, first, heldIn(second)));
  lines.push(...printed(scope, second));
};

export const STATEMENT_FORMS: Record<StatementConstruct, Form<Write>> = {
  while: printingIn("while"),
  "for range": printingIn("for range"),
  "for array": printingIn("for array"),
  "for string": printingIn("for string"),
  "for temporary": printingIn("for temporary"),
  if: printingIn("if"),
  else: printingIn("else"),
  break: jumping(() => leaving("break"), LOOP_CONTEXTS),
  continue: jumping(() => leaving("continue"), LOOP_CONTEXTS),
  "early return": jumping(returning, ["function", "recursive function"]),
  print: form([], ({ scope, lines }) => void lines.push(...somePrint(scope))),
  assignment: changing("number", assignmentTo),
  "compound assignment": changing("number", updated),
  "store to a global": form(["global", "array"], (site) => {
    const global = newGlobal(site.scope, site.scope.dice.pick(["number", "number", "array"] as const));
    change(site, partOf(site.scope, global, isScalar), stored);
  }),
  "store to an element": changing("array", stored, isScalar),
  "store to a field": changing("struct", stored, ({ kind }) => kind !== "struct"),
  "store to a row": changing("rows", stored, isArray),
  "store to the walked array": changingWalked(stored, isScalar),
  "local array": form(["array", "string"], (site) =>
    change(site, declared(site, site.scope.dice.pick(["array", "string"] as const)), pushed),
  ),
  "copy of an array": form(["string"], copy, { stock: "array" }),
  push: changing("array", pushed),
  "push to a row": changing("rows", pushed, isArray),
  "push to the walked array": changingWalked(pushed),
  append: changing("string", updated),
};
