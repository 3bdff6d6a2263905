/** Calls the standard library. Each call gets a copy of the function, tied to the script's own arrays. */
import { CallGraph } from "../../../ir/analysis/call-graph.ts";
import { forEachWrite, type Variable } from "../../../ir/analysis/variables.ts";
import { obtain } from "../../../ir/obtain.ts";
import { parseProgram } from "../../../ir/parse.ts";
import type { Body } from "../../../ir/program.ts";
import { renameBody } from "../../../ir/rename.ts";
import { functionsOf, rewriteBody } from "../../../ir/walk.ts";
import type { CompiledFunction } from "../compiled.ts";
import type { Engine, Part } from "../engine.ts";
import type { Item } from "../item.ts";
import { allocate, copy, type Place, scalar, variablesOf } from "../places.ts";
import { unknownName } from "../spelling.ts";
import {
  BIG_INT,
  isScalar,
  listOf,
  present,
  type ScalarType,
  STRING,
  type Type,
  typeName,
} from "../types.ts";

/** For the types that no compiled function takes. Gives nothing if it has no function for these arguments. */
export type Fallback = (
  engine: Engine,
  name: string,
  args: readonly unknown[],
) => (() => unknown) | undefined;

export function libraryPart(
  functions: readonly CompiledFunction[],
  fallback?: Fallback,
  otherNames: readonly string[] = [],
): Part {
  const names = [...new Set([...functions.map(({ name }) => name), ...otherNames])].sort();
  return {
    stdNames: () => names,
    std(engine, name, ...args) {
      if (!names.includes(String(name))) engine.fail(unknownName(String(name), names));
      const overloads = functions.filter((candidate) => candidate.name === name);
      const offered = args.map((arg) => typesOf(engine, arg));
      const best = choose(overloads, offered);
      if (best) return call(engine, best, args);
      const other = fallback?.(engine, String(name), args);
      if (other) return other();
      const shown = (types: readonly string[]): string =>
        `${name}(${types.join(", ").replaceAll("[char]", "string")})`;
      const known = overloads.map(({ params }) => shown(params)).join(", ");
      const hint = known ? `There are: ${known}` : "REFERENCE.md says what it takes";
      return engine.fail(`there is no ${shown(offered.map(([type]) => type))}. ${hint}`);
    },
  };
}

/** The types that an argument can serve as, the most natural first. */
function typesOf(engine: Engine, value: unknown): string[] {
  const type = typeName(present(engine.typeOf(value))).replace(/^string$/, "[char]");
  if (type === "[nothing]") return ["[int]", "[char]"];
  if (type === "bool" && engine.host === "python") return ["bool", "int"];
  return type === "char" ? ["char", "[char]", "int"] : [type];
}

function typeFor(spelling: string): Type {
  if (isScalar(spelling)) return spelling;
  if (spelling === "BigInt") return BIG_INT;
  return spelling === "[char]" ? STRING : listOf(spelling.slice(1, -1) as ScalarType);
}

function choose(
  overloads: readonly CompiledFunction[],
  offered: readonly string[][],
): CompiledFunction | undefined {
  const ranks = ({ params }: CompiledFunction): number[] =>
    params.map((type, index) => offered[index].indexOf(type));
  const cost = (overload: CompiledFunction): number => ranks(overload).reduce((sum, rank) => sum + rank, 0);
  return overloads
    .filter((overload) => overload.params.length === offered.length && !ranks(overload).includes(-1))
    .sort((a, b) => cost(a) - cost(b))[0];
}

function call(
  engine: Engine,
  { params, result, sizes, ir }: CompiledFunction,
  args: readonly unknown[],
): Item | undefined {
  const program = parseProgram(ir);
  const statements = [...program.main.body];
  const setups = sizes.map((size) => statements.splice(0, size));
  const slots = setups.map(variablesSetBy);
  const { input, output, writes } = new CallGraph(program).effectsOfBody(statements);
  const acts =
    input || output || slots.slice(0, params.length).some((own) => own.some((slot) => writes.has(slot)));

  const ties = new Map<Variable, Variable>();
  const tie = (index: number, storage: readonly Variable[]): void => {
    for (const [position, slot] of slots[index].entries()) ties.set(slot, storage[position]);
  };
  const places = params.map((type, index) =>
    placeFor(engine, args[index], typeFor(type), args.indexOf(args[index]) < index),
  );
  if (result) places.push(allocate(typeFor(result)));
  for (const [index, place] of places.entries()) tie(index, variablesOf(place));

  const tied = <Thing extends Variable>(variable: Thing): Thing =>
    obtain(ties, variable, () => variable) as Thing;
  const placed = (body: Body): Body =>
    rewriteBody(renameBody(body, { cell: tied, array: tied }), (statement) => ({
      ...statement,
      at: engine.at,
    }));
  for (const func of functionsOf(program)) if (func !== program.main) func.body = placed(func.body);
  engine.write((b) => b.append(placed([...(setups[params.length] ?? []), ...statements])));
  for (const [index, arg] of args.entries()) {
    const isRow = engine.isItem(arg) && "row" in arg.place;
    if (isRow && slots[index].some((slot) => writes.has(slot))) {
      engine.call("copyFrom", [arg, engine.declare(places[index], "variable")]);
    }
  }
  return result ? engine.declare(places[params.length], acts ? "variable" : "result") : undefined;
}

function variablesSetBy(body: Body): Variable[] {
  const variables: Variable[] = [];
  for (const statement of body) forEachWrite(statement, (variable) => variables.push(variable));
  return variables;
}

/** The function was compiled for arguments that share nothing, so one that is `repeated` is copied. */
function placeFor(engine: Engine, value: unknown, type: Type, repeated: boolean): Place {
  let place = isScalar(type) ? scalar(type, engine.convert(value, type)) : engine.definite(value);
  const isWhole = "parts" in place || ("column" in place && !place.row && place.type.of !== "never");
  if (engine.isItem(value)) value.undecided = undefined;
  if (repeated || !isWhole) {
    engine.write((b) => {
      place = copy(b, place, type);
    });
  }
  return place;
}
