/** Compiles the standard library to IR for the helper library, which has no front end. */
import { compileSource } from "../frontend/index.ts";
import { printProgram } from "../ir/print.ts";
import { declarationsIn, isInHelper } from "../stdlib/declarations.ts";
import type { CompiledFunction } from "../stdlib/helper/compiled.ts";

type Library = readonly { path: string; text: string }[];

interface Call extends Pick<CompiledFunction, "name" | "params" | "result"> {
  /** Eso, in which the arguments are `a0`, `a1` and so on. */
  readonly code: string;
  /** One instance of a generic function, which need not suit every type. */
  readonly optional?: boolean;
}

const ELEMENTS = ["int", "char", "bool"];
const TEXT = "[char]";

const FIRST_VALUES: Readonly<Record<string, string>> = {
  int: "0",
  char: "'a'",
  bool: "false",
  BigInt: 'BigInt { negative: false, digits: "" }',
};

export function compileLibrary(library: Library): CompiledFunction[] {
  // The helper library lays out arrays of strings itself, and has its own functions for them.
  const flat = callsIn(library).filter(({ params, result }) => ![...params, result].includes(`[${TEXT}]`));
  const calls = new Map(flat.map((call) => [`${call.name} ${call.params}`, call]));
  return [...calls.values()].flatMap((call) => compile(call, library) ?? []);
}

function callsIn(library: Library): Call[] {
  const functions = library.flatMap(({ text }) => declarationsIn(text).declarations).filter(isInHelper);
  return functions.flatMap(({ name, signature, params, result }) => {
    const optional = signature.includes("<T>");
    const code = `${name}(${params.map((_, index) => `a${index}`).join(", ")})`;
    return (optional ? ELEMENTS : [""]).map((element) => {
      const concrete = (type: string): string => type.replace(/\bT\b/, element).replace("string", TEXT);
      return { name, params: params.map(concrete), result: result && concrete(result), code, optional };
    });
  });
}

function compile(
  { name, params, result, code, optional }: Call,
  library: Library,
): CompiledFunction | undefined {
  // One global a line, so that the statements that set it up show which cells and arrays it has.
  const types = result ? [...params, result] : params;
  const globals = types.map((type, index) => `let a${index}: ${type} = ${FIRST_VALUES[type] ?? "[]"};\n`);
  const text = `${globals.join("")}fn main() { ${result ? `a${params.length} = ` : ""}${code}; }`;
  const path = "call.eso";
  const { program, diagnostics } = compileSource({ path, text }, { library });
  if (!program) {
    if (optional) return undefined;
    throw new Error(`cannot compile ${code}: ${diagnostics[0].message}`);
  }
  const { main } = program;
  const setups = types.map((_, index) =>
    main.body.filter(({ at }) => at.file === path && at.line === index + 1),
  );
  main.body = [...new Set([...setups.flat(), ...main.body])];
  const sizes = setups.map((statements) => statements.length);
  return {
    name,
    params,
    result,
    sizes,
    ir: printProgram(program, { positions: false }).replace(/^ +/gm, ""),
  };
}
