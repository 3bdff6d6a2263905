import { expect, test } from "vitest";
import { LANGUAGES } from "../../runtime/types.ts";
import { Dice } from "../../src/support/dice.ts";
import { Program } from "../../stdlib/index.ts";
import { onTarget } from "./support.ts";

// A script is a function of a builder. `Model` is a builder that carries each call out at once, in plain
// JavaScript, so it shares nothing with the engine. Scripts draw all their choices before they are played.

class Jump {}
class Unfit {}
const [BREAK, CONTINUE, HALT] = [new Jump(), new Jump(), new Jump()];
const raw = (x) => (x instanceof Scalar ? x.value : x);
const need = (holds) => {
  if (!holds) throw new Unfit();
};

class Scalar {
  constructor(value) {
    this.set(value);
  }
  set(x) {
    this.value = raw(x);
    need(typeof this.value === "boolean" || this.value === (this.value | 0));
  }
  inc(x) {
    this.set(this.value + raw(x));
  }
  and(x) {
    return new Scalar(this.value && raw(typeof x === "function" ? x() : x));
  }
  or(x) {
    return new Scalar(this.value || raw(typeof x === "function" ? x() : x));
  }
}

// biome-ignore format: a table
const OPERATORS = {
  add: (a, b) => a + b, sub: (a, b) => a - b, mul: (a, b) => a * b, div: (a, b) => Math.trunc(a / b),
  rem: (a, b) => a % b, floorDiv: (a, b) => Math.floor(a / b), mod: (a, b) => a - b * Math.floor(a / b),
  bitAnd: (a, b) => a & b, bitOr: (a, b) => a | b, bitXor: (a, b) => a ^ b,
};
// biome-ignore format: a table
const COMPARISONS = {
  eq: (a, b) => a === b, ne: (a, b) => a !== b, lt: (a, b) => a < b, le: (a, b) => a <= b, gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
};
const UNARY = { neg: (a) => -a, not: (a) => !a, asInt: Number };
for (const [name, apply] of Object.entries({ ...OPERATORS, ...COMPARISONS, ...UNARY })) {
  Scalar.prototype[name] = function (other) {
    return new Scalar(apply(this.value, raw(other)));
  };
}

class Model {
  output = "";
  std = {
    max: (a, b) => new Scalar(Math.max(raw(a), raw(b))),
    reverse: (array) => array.items.reverse(),
  };
  constructor(readonly input) {}
  int = (x) => new Scalar(x);
  readInt = () => new Scalar(this.input.shift());
  print = (...values) => {
    this.output += values.map(raw).join("");
  };
  array(elements) {
    const items = elements.map(raw);
    return {
      items,
      len: () => new Scalar(items.length),
      get: (i) => new Scalar(items[raw(i)]),
      set: (i, x) => items.splice(raw(i), 1, raw(x)),
      push: (x) => items.push(raw(x)),
    };
  }
  if(condition, body, taken = false) {
    if (!taken && condition.value) body();
    const done = taken || condition.value;
    return { done, elseIf: (next, then) => this.if(next, then, done), else: (last) => done || last() };
  }
  while(condition, body) {
    while (condition().value) {
      try {
        body();
      } catch (jump) {
        if (jump === BREAK) return;
        if (jump !== CONTINUE) throw jump;
      }
    }
  }
  range(from, to, step, body) {
    let [i, bound] = [raw(from) - step, raw(to)];
    const more = () => {
      i += step;
      return { value: step > 0 ? i < bound : i > bound };
    };
    this.while(more, () => body(new Scalar(i)));
  }
  each(array, body) {
    this.range(0, array.items.length, 1, (i) => body(array.get(i)));
  }
  break() {
    throw BREAK;
  }
  continue() {
    throw CONTINUE;
  }
  halt() {
    throw HALT;
  }
}

/** Each part of a script is a function of the builder `p`, the variables `v` and the array `a`. */
function drawScript(dice) {
  const variable = () => {
    const index = dice.int(0, 99);
    return (_, v) => v[index % v.length];
  };
  const operand = (depth) => {
    const constant = dice.pick([-7, -2, -1, 1, 2, 3, 10, 255, 256]);
    return dice.chance(0.4) ? () => constant : number(depth);
  };
  const applied = (name, left, right) => (p, v, a) => left(p, v, a)[name](right?.(p, v, a));
  const position = (depth) => applied("mod", number(depth), (_, __, a) => a.len());
  function number(depth) {
    if (depth === 0) return variable();
    const [x, y, i] = [number(depth - 1), operand(depth - 1), position(0)];
    return dice.weighted([
      [6, () => applied(dice.pick(Object.keys(OPERATORS)), x, y)],
      [2, () => applied("sub", x, y)],
      [1, () => applied("neg", x)],
      [1, () => applied("asInt", condition(depth - 1))],
      [1, () => (p, v, a) => p.int(a.get(i(p, v, a)))],
      [1, () => (p, v, a) => p.std.max(x(p, v, a), y(p, v, a))],
    ])();
  }
  function condition(depth) {
    const test = applied(dice.pick(Object.keys(COMPARISONS)), number(depth), operand(0));
    if (depth === 0 || dice.chance(0.4)) return test;
    const right = condition(0);
    const lazy = (p, v, a) => () => right(p, v, a);
    return applied("not", applied(dice.pick(["and", "or"]), test, dice.pick([right, lazy])));
  }
  function block(depth, inLoop) {
    const statements = dice.list(dice.int(1, 3), () => statement(depth, inLoop));
    return (p, v, a) => {
      const scope = [...v];
      for (const run of statements) run(p, scope, a);
    };
  }
  function statement(depth, inLoop) {
    const [target, x, c, d, i] = [
      variable(),
      number(dice.int(1, 2)),
      condition(1),
      condition(0),
      position(0),
    ];
    const [step, jump, small] = [dice.pick([1, 1, 2, -1]), dice.pick(["break", "continue"]), dice.int(-3, 3)];
    const simple = [
      [4, (p, v, a) => target(p, v).set(x(p, v, a))],
      [2, (p, v) => target(p, v).inc(small)],
      // The result is kept while the variables that it came from change.
      [3, (p, v, a) => v.push(x(p, v, a)) && p.print(v.at(-1), " ")],
      [1, (p, v, a) => p.print(c(p, v, a), " ")],
      [1, (p, v, a) => a.push(x(p, v, a))],
      [1, (p, v, a) => a.set(i(p, v, a), x(p, v, a))],
      [1, (p, _, a) => p.std.reverse(a)],
      [inLoop ? 3 : 0, (p, v, a) => p.if(d(p, v, a), () => p[jump]())],
      [0.2, (p, v, a) => p.if(d(p, v, a), () => p.halt())],
    ];
    if (depth === 0 || dice.chance(0.4)) return dice.weighted(simple);
    const [yes, maybe, no] = dice.list(3, () => block(depth - 1, inLoop));
    const body = block(depth - 1, true);
    return dice.pick([
      (p, v, a) => p.if(c(p, v, a), () => yes(p, v, a)),
      (p, v, a) => {
        const first = p.if(c(p, v, a), () => yes(p, v, a));
        const skipped = p instanceof Model && first.done;
        first.elseIf(skipped || d(p, v, a), () => maybe(p, v, a)).else(() => no(p, v, a));
      },
      (p, v, a) => p.range(small, target(p, v).rem(4), step, (n) => body(p, [...v, p.int(n)], a)),
      (p, v, a) => p.each(a, (n) => body(p, [...v, p.int(n)], a)),
      (p, v, a) => {
        const fuel = p.int(3);
        p.while(
          () => fuel.gt(0).and(() => d(p, v, a)),
          () => {
            fuel.inc(-1);
            body(p, v, a);
          },
        );
      },
    ]);
  }
  const parts = dice.list(2, () => block(2, false));
  return (p) => {
    const v = [p.readInt(), p.readInt(), p.int(5)];
    const a = p.array([v[0], 4]);
    for (const part of parts) part(p, v, a);
    for (const x of v) p.print(x, ",");
    p.each(a, (x) => p.print(x, ";"));
  };
}

function modelOutput(script, input) {
  const model = new Model([...input]);
  try {
    script(model);
  } catch (thrown) {
    if (thrown instanceof Unfit) return undefined;
    if (thrown !== HALT) throw thrown;
  }
  return model.output;
}

const SCRIPTS = Number(process.env.BUILDER_SCRIPTS ?? 60);

test("random scripts mean what plain JavaScript says, in `run` and in every language", async () => {
  let judged = 0;
  for (let seed = 0; seed < SCRIPTS; seed++) {
    const dice = new Dice("builder", seed);
    const script = drawScript(dice);
    const p = new Program();
    script(p);
    const language = LANGUAGES[seed % (4 * LANGUAGES.length)];
    const onLanguage = language && onTarget(p, language, { optimize: dice.pick(["none", "speed", "size"]) });
    for (const input of dice.list(3, () => [dice.int(-300, 300), dice.int(-9, 9)])) {
      const expected = modelOutput(script, input);
      const text = input.join(" ");
      if (expected === undefined) {
        expect(() => p.run(text), `seed ${seed} on ${text}`).toThrow(/fails here/);
        continue;
      }
      judged++;
      expect(p.run(text), `seed ${seed} on ${text}`).toBe(expected);
      if (onLanguage) expect(await onLanguage(text), `seed ${seed} on ${text} in ${language}`).toBe(expected);
    }
  }
  expect(judged).toBeGreaterThan(SCRIPTS * 1.5);
});
