/** Checks all of the program's own code, and as much of the library as that uses. */
import { mend, replacing } from "../edits.ts";
import { LIMITS } from "../limits.ts";
import { type Problems, placeOf, Refusal, type Source, type SourceFile, textOf } from "../source.ts";
import type { Declaration, Definition, FunctionItem, Item } from "../syntax/ast.ts";
import { Declarations } from "./declarations.ts";
import { checkFunction } from "./functions.ts";
import type { Listener } from "./listener.ts";
import { warnOfLostChanges } from "./lost-changes.ts";
import { Namespace, spaceOf } from "./namespace.ts";
import { Scope } from "./scope.ts";
import { checkDefinition } from "./statements.ts";
import type { CheckedProgram, Routine } from "./tree.ts";
import { BUILT_IN_TYPES } from "./type-table.ts";
import { ERROR, NONE } from "./types.ts";

/** The items of all files are given in order, imported ones first. An `import` among them has failed. */
export function checkProgram(
  items: readonly Item[],
  entry: SourceFile,
  library: readonly Source[],
  { report, warn }: Problems,
  listener?: Listener,
): CheckedProgram | undefined {
  const globals = new Map<Definition, CheckedProgram["globals"][number]>();
  const declarations: Declarations = new Declarations(
    new Namespace(library, report),
    report,
    warn,
    (item) => {
      const { meaning, statement } = checkDefinition(new Scope(declarations), item, "global");
      if (statement?.kind === "let") {
        if (globals.size === LIMITS.globals) {
          throw new Refusal({
            span: item.name.span,
            message: `the program has more than ${LIMITS.globals} globals`,
          });
        }
        const body = { statements: [statement], span: item.span };
        const initializer = { name: item.name.text, params: [], result: NONE, body };
        globals.set(item, { variable: statement.variable, initializer });
      }
      listener?.typed(item.name.span, meaning.type);
      return meaning;
    },
    listener,
  );

  const own = declareAll(declarations, items, entry);
  listener?.declared(items, declarations.namespace, entry);
  for (const item of own) {
    if (item.kind === "struct" || item.kind === "enum") declarations.types.declared(item, item.name);
    // A generic function is checked once with types that fit everything, in case nothing calls it.
    else if (item.kind === "fn")
      declarations.instance(
        item,
        item.typeParams.map(() => ERROR),
      );
    else declarations.value(item, item.name);
  }
  const main = findMain(
    declarations,
    entry,
    items.some((item) => item.kind === "broken" || (item.kind === "fn" && !item.body)),
  );
  for (const instance of declarations.instances) checkFunction(declarations, instance);
  for (const { routine } of declarations.errors === 0 ? declarations.instances : [])
    if (!routine.isLibrary) warnOfLostChanges(routine, warn);
  return main && { main, globals: own.flatMap((item) => globals.get(item as Definition) ?? []) };
}

function declareAll(declarations: Declarations, items: readonly Item[], entry: SourceFile): Declaration[] {
  const { namespace, report } = declarations;
  const seen = new Map<string, Declaration>();
  for (const item of items) {
    if (item.kind === "import") declarations.importFailed = true;
    else if (item.kind === "broken") {
      for (const name of item.names) declarations.doubtful.add(name);
      if (item.declared) declarations.brokenFunctions.add(item.declared);
      if (textOf(item.span).startsWith("import")) declarations.importFailed = true;
    } else {
      const { text, span } = item.name;
      // An imported file may have a `main` of its own, to run its tests.
      if (item.kind === "fn" && text === "main" && span.file !== entry) continue;
      const key = `${spaceOf(item.kind)} ${text} ${item.kind === "fn" ? parameterTypes(item) : ""}`;
      const first = seen.get(key);
      if (first) report(span, `\`${text}\` is defined twice`, `the first is at ${placeOf(first.name.span)}`);
      else if (spaceOf(item.kind) === "type" && BUILT_IN_TYPES.has(text))
        report(span, `\`${text}\` is a built-in type`);
      else {
        seen.set(key, item);
        namespace.declare(item);
      }
    }
  }
  return [...seen.values()];
}

/** The same text for two lists of the same types. */
function parameterTypes({ name, params, typeParams }: FunctionItem): string {
  if (name.text === "main") return "";
  const canonical = (word: string): string => {
    const index = typeParams.findIndex(({ text }) => text === word);
    if (index >= 0) return String(index);
    return word === "string" ? "[char]" : word;
  };
  return params.map(({ type }) => textOf(type.span).replace(/\s/g, "").replace(/\w+/g, canonical)).join();
}

function findMain(
  declarations: Declarations,
  entry: SourceFile,
  hasBrokenItems: boolean,
): Routine | undefined {
  const [item] = declarations.namespace.find("function", "main", entry);
  if (!item) {
    // Text that could not be parsed may well be meant as the program.
    if (hasBrokenItems) return undefined;
    declarations.report(
      { file: entry, start: 0, end: 0 },
      "the program has no `main`",
      "it starts at `fn main() { ... }`",
    );
    return undefined;
  }
  if (item.params.length === 0 && item.typeParams.length === 0 && !item.result)
    return declarations.instance(item, []);
  const head = item.body && item.params.length === 0 && { ...item.span, end: item.body.span.start };
  const bare =
    head && /^(?:int|i32|void|\(\))$/.test(item.result ? textOf(item.result.span) : "")
      ? replacing(head, "fn main() ")
      : undefined;
  declarations.report(
    item.name.span,
    "`main` takes nothing and gives nothing",
    mend("write `fn main() { ... }`", bare),
  );
  return undefined;
}
