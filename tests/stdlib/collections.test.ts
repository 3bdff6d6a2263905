/** Each collection meets a run of random operations, beside a plain model of it. */
import { expect, test } from "vitest";
import { evaluate } from "../../ir/evaluate.ts";
import { Dice } from "../../src/support/dice.ts";
import { irOf } from "../frontend/support.ts";

const order = (a, b) => (a < b ? -1 : Number(a > b));

/** The program reads an operation and a number, until the input ends. */
function run(setup: string, arms: string, operations: readonly (readonly [number, number])[]) {
  const source = `fn main() { ${setup} while !eof() { let (op, n) = (read_int(), read_int()); match op { ${arms} } print(';'); } }`;
  const { output, fault, steps } = evaluate(irOf(source), {
    input: operations.flat().join(" "),
    maxSteps: 1e8,
  });
  expect(fault).toBeUndefined();
  return { answers: new TextDecoder().decode(output).split(";").slice(0, -1), steps };
}

/** How a key is made from `n`, how it is printed, the same in JavaScript, and the numbers to draw. */
const KEYS = [
  ["int", "n", "key", (n) => n, (dice) => dice.pick([dice.int(-3, 20), dice.int(250, 260), dice.corner()])],
  ["char", "n as char", "key as int", (n) => n, (dice) => dice.pick([dice.int(0, 9), dice.int(245, 255)])],
  ["string", "to_string(n)", "key", String, (dice) => dice.int(0, 60)],
  ["(int, [bool])", "(n / 2, [true; n % 2])", "key.0 * 2 + key.1.len()", (n) => n, (dice) => dice.int(0, 60)],
] as const;

test.each(KEYS)("a Map and a Set with keys of %s", (type, make, show, keyOf, draw) => {
  const dice = new Dice(type);
  const operations = dice.list(
    600,
    () => [dice.chance(0.005) ? 5 : dice.pick([0, 0, 0, 1, 2, 2, 3, 4]), draw(dice)] as const,
  );
  const { answers } = run(
    `let map: Map<${type}, int> = Map::new(); let set: Set<${type}> = Set::new(); let turn = 0;`,
    `0 => { turn += 1; map.insert(${make}, turn); print(set.insert(${make})); }
     1 => print(map.get(${make}).unwrap_or(0), map.contains(${make}), set.contains(${make})),
     2 => print(map.remove(${make}).unwrap_or(0), set.remove(${make})),
     3 => print(map.len(), set.len(), map.is_empty(), set.is_empty(), map.keys() == set.values()),
     4 => { for (key, value) in map.entries() { print(${show}, ':', value, ' '); } print(map.values().join(' ')); }
     _ => { map.clear(); set.clear(); }`,
    operations,
  );
  const model = new Map();
  let turn = 0;
  const wanted = operations.map(([op, n]) => {
    const key = keyOf(n);
    const [had, value] = [model.has(key), model.get(key) ?? 0];
    const entries = [...model].sort(([a], [b]) => order(a, b));
    return [
      () => model.set(key, ++turn) && `${!had}`,
      () => `${value}${had}${had}`,
      () => `${value}${model.delete(key)}`,
      () => `${model.size}${model.size}${model.size === 0}${model.size === 0}true`,
      () => entries.map(([k, v]) => `${k}:${v} `).join("") + entries.map(([, v]) => v).join(" "),
      () => model.clear() ?? "",
    ][op]();
  });
  expect(answers).toEqual(wanted);
});

test.each([
  ["int", "n"],
  ["string", "to_string(n)"],
])("a Heap and a Deque of %s", (type, make) => {
  const dice = new Dice(type);
  const operations = dice.list(
    600,
    () => [dice.chance(0.005) ? 5 : dice.int(0, 4), dice.int(10, 99)] as const,
  );
  const { answers } = run(
    `let heap: Heap<${type}> = Heap::new(); let deque: Deque<${type}> = Deque::new();`,
    `0 => { heap.push(${make}); deque.push_back(${make}); }
     1 => { heap.push(${make}); deque.push_front(${make}); }
     2 if !heap.is_empty() => print(heap.peek(), heap.pop(), deque.back(), deque.pop_back()),
     3 if !deque.is_empty() => print(heap.pop(), deque.front(), deque.pop_front()),
     5 => { heap.clear(); deque.clear(); }
     _ => print(heap.len(), deque.len(), deque.values().join(' ')),`,
    operations,
  );
  const [heap, deque] = [[], []];
  const wanted = operations.map(([op, n]) => {
    heap.sort(order);
    if (op < 2) return heap.push(n) && deque[op === 0 ? "push" : "unshift"](n) && "";
    if (op === 2 && heap.length > 0) return `${heap[0]}${heap.shift()}${deque.at(-1)}${deque.pop()}`;
    if (op === 3 && heap.length > 0) return `${heap.shift()}${deque[0]}${deque.shift()}`;
    if (op === 5) return heap.splice(0) && deque.splice(0) && "";
    return `${heap.length}${deque.length}${deque.join(" ")}`;
  });
  expect(answers).toEqual(wanted);
});

test.each(["n", "n * 1024", "to_string(n)", "(n % 32, n / 32)"])(
  "ten times the keys like %s take under twenty times the steps",
  (key) => {
    const stepsFor = (count: number) =>
      run(
        "let map = Map::new();",
        `_ => map[${key}] = n`,
        Array.from({ length: count }, (_, i) => [0, i] as const),
      ).steps;
    expect(stepsFor(3000) / stepsFor(300)).toBeLessThan(20);
  },
);
