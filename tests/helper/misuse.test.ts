import { runInThisContext } from "node:vm";
import { expect, test } from "vitest";
import { Misuse, Program, RunFailure } from "../../stdlib/index.ts";

/** Runs `code` as line 2 of make.js, and gives what it throws. */
function thrownBy(code) {
  const script = `(p, a, b, xs, Program) => {\n${code}\np.run("1 2"); }`;
  const p = new Program();
  try {
    runInThisContext(script, "make.js")(p, p.readInt("a"), p.readInt("b"), p.array([1], "xs"), Program);
  } catch (thrown) {
    return thrown;
  }
  throw new Error("nothing was thrown");
}

// biome-ignore format: a table
test.each([
  ["p.print(a + b);", "`a.add(b)`"],
  ["if (a < b) p.print('x');", "`a.lt(b)`"],
  ["if (a.lt(b)) p.print('x');", "`p.if(c, () => {...})`"],
  ["p.if(a.lt(b) && b.lt(9), () => {});", "`c.and(d)`"],
  ["p.if(a === b, () => {});", "`a.eq(b)`"],
  ["p.if(a, () => {});", "`x.ne(0)`"],
  ["p.if(a.lt(b), p.print('x'));", "a block is a function"],
  ["p.if(a.lt(b), async () => {});", "cannot be async"],
  ["const chain = p.if(a.lt(b), () => {}); p.print('x'); chain.else(() => {});", "straight after"],
  ["const chain = p.if(a.lt(b), () => {}); a.inc(); chain.elseIf(a.eq(b), () => {});", "straight after"],
  ["p.while(a.lt(b), () => a.inc());", "`p.while(() => i.lt(n)"],
  ["p.while(() => true, () => {});", "`p.loop(...)`"],
  ["const more = a.lt(b); p.while(() => more, () => a.inc());", "can never end"],
  ["p.while(() => a.lt(b), () => { a = a.add(1); p.print(a); });", "can never end"],
  ["p.range(3, () => { a = a.add(1); });", "never used"],
  ["let c; p.range(3, () => { c = p.int(0, 'c'); }); p.print(c);", "the int `c` was made inside the block from line 2"],
  ["p.range(3, (i) => i.inc());", "the loop on line 2 sets this value"],
  ["p.range(0, 3, 0, () => {});", "other than 0"],
  ["p.break();", "no loop"],
  ["p.range(3, () => p.emit('brainfuck'));", "still open"],
  ["p.int(2 ** 31);", "2147483648 is out of range"],
  ["p.int(0.5);", "not an integer"],
  ["p.char(256);", "from 0 to 255"],
  ["p.char('é');", "one ASCII character"],
  ["p.int('total');", '`p.int(0, "name")`'],
  ["p.int('n', 0);", '`p.int(0, "name")`'],
  ["a.set();", "got nothing"],
  ["a.set(a.lt(b));", "`x.asInt()`"],
  ["a.div(0);", "divides by zero"],
  ["a.shl(32);", "0 to 31"],
  ["xs.get(-1);", "counts from 0"],
  ["xs.get(0).set(1);", "`a.set(i, x)`"],
  ["xs[0] = 1;", "`a.set(0, x)`"],
  ["p.print(xs[a]);", "`list.get(i)`"],
  ["p.print(xs.size);", "Write `len`"],
  ["let count = 0; p.range(a, () => { count++; });", "`const count = p.int(0)`"],
  ["for (const x of xs) p.print(x);", "`p.each("],
  ["p.print(xs);", "`p.each` loop"],
  ["p.array(5);", "`p.filled(5, 0)`"],
  ["p.each(a, () => {});", "expected an array or a string"],
  ["a.value = 3;", "Write `set`"],
  ["a.plus(b);", "Write `add`"],
  ["p.read_int();", "Write `readInt`"],
  ["new Program().print(a);", "another Program"],
  ["p.std.readWords();", "there is no `readWords`"],
  ["p.std.readWord();", "Write `read_word`"],
  ["p.std.gcd(a);", "gcd(int, int)"],
  ["p.std.to_upper('ab');", "never used"],
  ["p.emit();", "brainfuck, befunge98"],
  ["p.emit('brainfuck', { dialekt: 'standard' });", "dialect, optimize"],
  ["p.emit('shakespeare', { dialect: 'esolang-bench' });", "esolang-bench"],
  ["p.run(12);", "must be a plain string"],
  ["const deep = () => p.loop(deep); deep();", "nest 200 deep"],
])("%s", (code, advice) => {
  const thrown = thrownBy(code);
  expect(thrown).toBeInstanceOf(Misuse);
  expect(thrown.message).toMatch(/^make\.js:2: /);
  expect(thrown.message).toContain(advice);
});

test.each([
  ["p.print('x'); p.print(xs.get(b));", "index"],
  ["p.print('x'); p.print(a.div(b.sub(2)));", "division by zero"],
  ["p.print('x'); p.print(p.std.pow(b, 31));", "overflow"],
  ["p.print('x'); p.loop(() => {}); p.run('1 2', { maxSteps: 1000 });", "limit"],
])("a run fails at the line of %s", (code, kind) => {
  const thrown = thrownBy(code);
  expect(thrown).toBeInstanceOf(RunFailure);
  expect(thrown).toMatchObject({ file: "make.js", line: 2, kind, output: "x" });
});

test("a program is still whole after a misuse in a block", () => {
  const p = new Program();
  expect(() => p.range(3, () => p.print("lost", 0.5))).toThrow(Misuse);
  p.print("kept");
  expect(p.run()).toBe("kept");
});
