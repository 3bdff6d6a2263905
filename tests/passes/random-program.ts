/** Random IR in the shapes that the passes look for, and in near misses of them. Every program ends. */
import { Builder } from "../../ir/builder.ts";
import { binary, lengthOf, load, toExpr, unary } from "../../ir/expr.ts";
import { BYTE, INT } from "../../ir/range.ts";
import { Dice } from "../../src/support/dice.ts";

const COMPARISONS = ["eq", "ne", "lt", "le", "gt", "ge"];
const EDGES = [255, 256, 1000, 65536, 2 ** 31 - 1, -(2 ** 31), -(2 ** 31) + 1];

export function randomCase(seed, size = 10) {
  const dice = new Dice(seed, 7);
  const int = (min, max) => dice.int(min, max);
  const pick = (items) => items[int(0, items.length - 1)];
  const chance = (percent) => int(0, 99) < percent;
  const some = (min, max, make) => Array.from({ length: int(min, max) }, (_, index) => make(index));
  const b = new Builder({ file: "random", line: 1, column: 1 });
  const globals = some(0, 2, () => b.global("g"));
  const arrays = some(1, 3, () => b.array("a"));
  const funcs = [];
  let scope = {};

  const constant = () => (chance(3) ? pick(EDGES) : chance(60) ? int(0, 3) : int(-5, 12));
  const readable = () => pick([...scope.cells, ...scope.counters, ...scope.counters, ...globals]);
  const writable = () => pick([...scope.cells, ...globals]);

  function expr(depth = 2) {
    if (scope.seen.length > 0 && chance(12)) return pick(scope.seen);
    if (depth === 0 || chance(35)) {
      return chance(12) ? lengthOf(pick(arrays)) : toExpr(chance(35) ? constant() : readable());
    }
    const operand = () => expr(depth - 1);
    const made = pick([
      () => binary(pick(["add", "sub"]), operand(), chance(50) ? constant() : operand()),
      () => binary(pick(["add", "sub", "mul"]), operand(), operand()),
      () => binary(pick(["div", "rem"]), operand(), chance(90) ? pick([1, 2, 2, 3, 10, -1, -4]) : operand()),
      () => binary(pick(["bit_and", "bit_or", "bit_xor", "mul"]), operand(), constant()),
      () => binary(pick(["shl", "shr"]), operand(), int(0, 3)),
      () => unary("neg", operand()),
      () => condition(depth - 1),
    ])();
    if (scope.counters.length === 0) scope.seen.push(made);
    return made;
  }

  function condition(depth = 2) {
    if (depth > 0 && chance(25))
      return binary(pick(["and", "or"]), condition(depth - 1), condition(depth - 1));
    if (depth > 0 && chance(8)) return unary("not", condition(depth - 1));
    return binary(pick(COMPARISONS), expr(Math.min(depth, 1)), chance(55) ? constant() : expr(0));
  }

  function within(change, build) {
    const outer = scope;
    scope = { ...scope, ...change, depth: scope.depth + 1 };
    build();
    scope = outer;
  }

  const body = (most = 3) => some(1, most, statement);
  const inner = (change = {}) => within(change, body);
  const labelled = (label, counters = []) =>
    inner({ labels: [...scope.labels, label], counters: [...scope.counters, ...counters] });
  const show = (value) => {
    b.writeInt(value);
    b.writeText(" ");
  };

  function indexed(build) {
    const [array, index] = [pick(arrays), expr(1)];
    const inside = binary("and", binary("ge", index, 0), binary("lt", index, lengthOf(array)));
    b.if(chance(95) ? inside : 1, () => build(array, index));
  }

  function leave() {
    if (scope.labels.length > 0 && chance(85)) b.exit(pick(scope.labels));
    else if (chance(10)) b.add({ kind: "halt" });
    else b.return(scope.returns ? expr(1) : undefined);
  }

  function counted(from, limit, build = () => {}) {
    const counter = b.let("i", from);
    const [op, step] = chance(80) ? [pick(["lt", "lt", "le"]), 1] : [pick(["gt", "ge"]), -1];
    b.while(binary(op, counter, limit), (label) => {
      build(counter);
      const counters = chance(60) ? [counter] : [];
      if (chance(30))
        b.block((turn) => within({ labels: [...scope.labels, turn] }, () => labelled(label, counters)));
      else if (chance(80)) labelled(label, counters);
      b.set(counter, binary("add", counter, step));
    });
  }

  function fill(array) {
    if (chance(30)) return b.add({ kind: "read_line", array });
    b.clear(array);
    if (chance(30)) return b.add({ kind: "extend", array, values: some(1, 4, () => int(48, 57)) });
    if (chance(30)) return b.each(b.cell("x"), pick(arrays), () => {});
    const push = () => b.push(array, chance(30) ? readable() : expr(1));
    return chance(30) ? some(1, 2, push) : counted(0, int(0, 4), push);
  }

  function scan(array) {
    const item = chance(85) ? b.cell("item") : writable();
    b.each(item, array, (label) => {
      if (chance(40)) show(item);
      else if (chance(50)) b.set(scope.cells[0], binary("add", scope.cells[0], item));
      if (chance(60)) labelled(label, [item]);
    });
  }

  const simple = [
    () => b.set(writable(), expr()),
    () => b.set(writable(), chance(50) ? readable() : constant()),
    () => {
      const cell = writable();
      b.set(cell, binary(pick(["add", "sub"]), cell, chance(70) ? int(1, 3) : expr(1)));
    },
    () => show(expr()),
    () => b.writeText(pick(["a", "bc"])),
    () => b.read(pick(["int", "char", "peek", "line_char"]), writable()),
    () => b.push(pick(arrays), expr(1)),
    () => indexed((array, index) => b.set(writable(), load(array, index))),
    () =>
      indexed((array, index) =>
        b.store(array, index, chance(50) ? expr(1) : binary("add", load(array, index), 1)),
      ),
    () => {
      const array = pick(arrays);
      b.if(binary("gt", lengthOf(array), 0), () => b.pop(array, chance(70) ? writable() : undefined));
    },
    () => b.if(condition(), leave),
    () => {
      const [to, from, item] = [pick(arrays), pick(arrays), b.cell("item")];
      b.clear(to);
      if (chance(70)) b.each(item, from, () => b.push(to, item));
    },
    () => b.writeByte(b.let("byte", unary("to_char", binary("add", binary("rem", expr(1), 20), 65)), BYTE)),
    () => {
      const callee = funcs.length > 0 && pick(funcs);
      if (!callee) return;
      const args = callee.params.map((_, index) => (index === 0 ? int(0, 3) : expr(1)));
      b.call(callee, args, callee.result && chance(80) ? writable() : undefined);
    },
  ];

  const compound = [
    () => b.if(condition(), inner),
    () => b.if(condition(), inner, inner),
    () => b.block(labelled),
    () =>
      counted(
        chance(70) ? int(0, 1) : int(-2, 5),
        chance(50) ? int(0, 5) : b.let("end", binary("rem", expr(1), 6)),
      ),
    () => {
      const array = pick(arrays);
      const [counter, end] = [b.let("i", 0), b.let("end", lengthOf(array))];
      b.while(binary("lt", counter, end), (label) => {
        b.set(writable(), load(array, counter));
        labelled(label, chance(50) ? [counter] : []);
        b.set(counter, binary("add", counter, 1));
      });
    },
    () => scan(pick(arrays)),
    ...Array(2).fill(() => {
      const array = chance(80) ? b.array("temporary") : pick(arrays);
      fill(array);
      if (chance(50)) within({}, () => body(2));
      if (chance(70)) scan(array);
      else b.block((label) => within({ labels: [...scope.labels, label] }, () => [scan(array), statement()]));
      if (chance(20)) show(lengthOf(array));
    }),
    () => {
      const flag = b.cell("flag");
      const settle = () => b.set(flag, chance(80) ? int(0, 1) : condition(0));
      settle();
      b.block((label) => {
        const finish = () => b.if(condition(), () => [settle(), b.exit(label)]);
        if (chance(50)) counted(0, 3, finish);
        else some(1, 2, finish);
        if (chance(70)) settle();
      });
      b.if(binary("eq", flag, int(0, 1)), chance(40) ? leave : inner, chance(50) ? inner : undefined);
    },
  ];

  function statement() {
    pick(scope.depth < 3 && chance(40 - 8 * scope.depth) ? compound : simple)();
  }

  function open(params, returns) {
    const cells = [...params.slice(1), ...some(1, 3, () => b.let("v", constant()))];
    scope = { cells, counters: [], labels: [], seen: [], depth: 0, returns };
  }

  for (let count = int(0, 3); count > 0; count--) {
    const params = some(1, 3, () => b.cell("p"));
    const func = { name: "f", params, ...(chance(60) && { result: INT }), body: [] };
    func.body = b.capture(() => {
      open(params, func.result);
      body();
      const recurse = () => {
        const result = func.result && writable();
        const args = params.map((param, index) => (index === 0 ? binary("sub", param, 1) : expr(1)));
        b.call(func, args, result);
        if (chance(30)) b.return(result && binary(pick(["add", "mul"]), pick([params[0], 2]), result));
        else if (chance(70)) b.return(result);
      };
      if (chance(40)) b.if(binary("gt", params[0], 0), recurse);
      if (chance(50)) body(2);
      if (func.result) b.return(expr(1));
    });
    funcs.push(func);
  }
  const main = b.function("main", [], undefined, () => {
    open([], false);
    for (const cell of scope.cells) if (chance(70)) b.read("int", cell);
    some(1, size, statement);
    for (const cell of [...scope.cells, ...globals]) if (chance(60)) show(cell);
    for (const array of arrays) if (chance(40)) scan(array);
  });
  const input = () =>
    some(30, 40, () => `${chance(2) ? pick(EDGES) : int(-3, 9)}${pick([" ", " ", "\n", "\r\n"])}`).join("");
  return { program: { main, exactRanges: true }, inputs: some(4, 4, input) };
}
