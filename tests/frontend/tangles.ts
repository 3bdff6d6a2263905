/**
 * Programs that do little but pass, alias, nest and return arrays and structs, through functions that call
 * each other at random. A global count of calls makes them end.
 */
import type { Dice } from "../../src/support/dice.ts";

const STRUCTS: Record<string, Record<string, string>> = {
  P: { x: "int", y: "int" },
  E: { name: "string", n: "int", tags: "[int]" },
  G: { rows: "[[int]]", p: "P", q: "P", e: "E", more: "[int]" },
};
const FAMILIES = [
  ["[int]"],
  ["string"],
  ["P"],
  ["[int]", "[[int]]"],
  ["string", "[string]"],
  ["P", "[P]", "[[P]]"],
  ["[int]", "[[int]]", "[[[int]]]"],
  ["string", "[int]", "E", "[E]"],
  ["[int]", "P", "E", "G"],
  ["[int]", "[[int]]", "G", "[G]"],
];
const PRELUDE = [
  ...Object.entries(STRUCTS).flatMap(([name, fields]) => [
    `struct ${name} { ${Object.entries(fields).map((field) => field.join(": "))} }`,
    `fn show(s: ${name}) { ${Object.keys(fields)
      .map((field) => `show(s.${field});`)
      .join(" ")} }`,
  ]),
  "fn show(n: int) { print(n, ' '); }",
  "fn show(s: string) { print(s, ' '); }",
  "fn show<T>(items: [T]) { print('['); for item in items { show(item); } print(']'); }",
];

type Named = { name: string; type: string; root?: string };

export function someTangle(dice: Dice): string {
  const types = dice.pick(FAMILIES);
  const someType = () => (dice.chance(0.15) ? "int" : dice.pick(types));
  const elementOf = (type: string) => (type === "string" ? "char" : /^\[(.*)]$/.exec(type)?.[1]);
  let names = 0;
  let scope: Named[] = [];
  let callable = [];
  let result: string | undefined;
  const fresh = (type: string): Named => ({ name: `v${names++}`, type });

  function paths({ name, type, root = name }: Named): Named[] {
    const element = elementOf(type);
    const fields = Object.entries(STRUCTS[type] ?? {}).map(([field, of]) => ({
      name: `${name}.${field}`,
      type: of,
      root,
    }));
    const parts = element ? [{ name: `${name}[#]`, type: element, root }] : fields;
    return [{ name, type, root }, ...parts.flatMap(paths)];
  }

  function place(wanted: (path: Named) => unknown, depth: number): Named | undefined {
    const found = scope.flatMap(paths).filter(wanted);
    if (found.length === 0) return undefined;
    const path = dice.pick(found);
    const index = () =>
      depth > 0 && dice.chance(0.15) ? `${value("int", depth - 1)} & 1` : `${dice.int(0, 1)}`;
    return { ...path, name: path.name.replaceAll("#", index) };
  }

  function call(wanted: string | undefined, depth: number): string | undefined {
    const apt = callable.filter((callee) => !wanted || callee.result === wanted);
    if (apt.length === 0) return undefined;
    const callee = dice.pick(apt);
    const passed: Named[] = [];
    const args = callee.params.map(({ type }) => {
      const clashes = ({ root }: Named) => passed.some((other) => other.root === root && other.type !== type);
      const found = dice.chance(0.8) && place((path) => path.type === type && !clashes(path), depth);
      if (found) passed.push(found);
      return found ? found.name : made(type, depth);
    });
    return `${callee.name}(${args.join(", ")})`;
  }

  /** A value that is not a place. */
  function made(type: string, depth: number): string {
    const inner = (of: string) => value(of, depth - 1);
    const called = depth > 0 && dice.chance(0.45) && call(type, depth - 1);
    if (called) return called;
    if (depth > 0 && dice.chance(0.08)) return `[${inner(type)}, ${inner(type)}][${dice.int(0, 1)}]`;
    if (depth > 0 && dice.chance(0.08)) {
      const array = place((path) => elementOf(path.type) === type, 0);
      if (array) return `${array.name}.pop()`;
    }
    if (type === "int") return depth > 0 ? `(${inner(type)} ^ ${inner(type)})` : `${dice.int(0, 99)}`;
    if (type === "char") return `'${dice.pick("abc")}'`;
    if (type === "string")
      return depth > 0
        ? `(${inner(type)} + ${inner(dice.pick([type, "char"]))})`
        : `"${dice.text(dice.int(2, 4), "abc")}"`;
    const element = elementOf(type);
    if (element && dice.chance(0.3)) return `[${inner(element)}; ${dice.int(2, 3)}]`;
    if (element) return `[${dice.list(dice.int(2, 3), () => inner(element)).join(", ")}]`;
    return `${type} { ${dice.shuffled(Object.entries(STRUCTS[type])).map(([field, of]) => `${field}: ${inner(of)}`)} }`;
  }

  function value(type: string, depth: number): string {
    return (dice.chance(0.55) && place((path) => path.type === type, depth)?.name) || made(type, depth);
  }

  function block(count: number, depth: number, declared: Named[] = []): string {
    const outer = scope;
    scope = [...scope, ...declared];
    const lines = dice.list(count, () => statement(depth) ?? "");
    const shown = scope
      .filter(({ type }) => type !== "char" && dice.chance(0.4))
      .map(({ name }) => `show(${name});`);
    if (result && dice.chance(depth === 2 ? 1 : 0.3)) shown.push(`return ${value(result, 1)};`);
    scope = outer;
    return [...lines, ...shown].join("\n");
  }

  function statement(depth: number): string | undefined {
    const type = someType();
    const target = place(() => true, 1);
    const array = place((path) => elementOf(path.type), 1);
    const element = array && elementOf(array.type);
    const declare = () => {
      const variable = fresh(type);
      const text = `let ${variable.name} = ${value(type, dice.int(0, 2))};`;
      scope.push(variable);
      return text;
    };
    const walk = () => {
      const item = fresh(element);
      return `for ${item.name} in ${dice.chance(0.8) ? array.name : made(array.type, 1)} {\n${block(2, depth - 1, [item])}\n}`;
    };
    return dice.weighted([
      [5, declare],
      [5, () => target && `${target.name} = ${value(target.type, dice.int(0, 2))};`],
      [
        2,
        () =>
          ["int", "string"].includes(target?.type)
            ? `${target.name} += ${value(target.type, 1)};`
            : undefined,
      ],
      [3, () => array && `${array.name}.push(${value(element, 1)});`],
      [1, () => array && `if ${array.name}.len() > 2 { ${array.name}.pop(); }`],
      [5, () => `${call(undefined, 1) ?? ""};`],
      [
        1,
        () =>
          `print(${value(type, 1)} == ${value(type, 1)}, ${value("string", 1)}, ${value("string", 1)} < ${value("string", 1)});`,
      ],
      [depth && 1, () => `if (${value("int", 1)}) % 2 == 0 {\n${block(2, depth - 1)}\n}`],
      [depth && 0.5, () => `for _ in 0..2 {\n${block(2, depth - 1)}\n}`],
      [depth && 1.5, () => array && walk()],
    ])();
  }

  const globals = dice.list(dice.int(0, 2), () => fresh(someType()));
  const items = globals.map(({ name, type }) => `let ${name} = ${made(type, 0)};`);
  const functions = dice.list(dice.pick([1, 1, 2, 2, 3, 6]), (i) => ({
    name: `f${i}`,
    params: dice.list(dice.int(0, 3), () => fresh(someType())),
    result: dice.chance(0.7) ? someType() : undefined,
  }));
  const recurses = dice.chance(0.6);
  for (const [i, func] of functions.entries()) {
    result = func.result;
    callable = [];
    scope = func.params;
    const guard = `calls += 1; if calls > 12 { return ${result ? value(result, 0) : ""}; }`;
    callable = recurses ? functions : functions.slice(0, i);
    scope = [...(dice.chance(0.5) ? globals : []), ...func.params];
    const head = `fn ${func.name}(${func.params.map(({ name, type }) => `${name}: ${type}`)})`;
    items.push(`${head}${result ? ` -> ${result}` : ""} {\n${guard}\n${block(dice.int(0, 4), 2)}\n}`);
  }
  [result, callable, scope] = [undefined, functions, globals];
  const locals = types.map(fresh);
  const opening = locals.map(({ name, type }) => `let ${name} = ${made(type, 0)};`);
  const body = block(dice.int(2, 8), 2, locals);
  return [...PRELUDE, "let calls = 0;", ...items, "fn main() {", ...opening, body, "}"].join("\n");
}
