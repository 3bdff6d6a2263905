import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { LANGUAGES } from "../../runtime/types.ts";
import { interpret } from "../../src/api/interpret.ts";
import { hasProgram } from "../support/outside.ts";
import { newKit } from "./support.ts";

describe.skipIf(!hasProgram("python3"))("the Python face", async () => {
  const kit = await newKit({ condition: "library" });
  const python = (script) => {
    kit.write("make.py", `from esolib import *\n${script}`);
    return kit.sh("python3 make.py");
  };

  test("emits a signed sum in every language", async () => {
    const script = `
p = Program()
p.print(p.read_int() + p.read_int())
for target in ${JSON.stringify(LANGUAGES)}:
    open(target, "w").write(p.emit(target))`;
    expect(python(script)).toMatchObject({ status: 0, stderr: "" });
    for (const language of LANGUAGES) {
      const code = readFileSync(join(kit.folder, language));
      expect((await interpret(code, { language, input: "-2000000000 58" })).text).toBe("-1999999942");
    }
  });

  test("operators and blocks mean what they do in Python", () => {
    const script = `
import operator as o
for name in "add sub mul floordiv mod and_ or_ xor eq ne lt le gt ge iadd isub imul ifloordiv imod iand ior ixor".split():
    apply, p = getattr(o, name), Program()
    a, b = p.read_int(), p.read_int()
    p.print(apply(p.int(a), b), " ", apply(-7, b), " ", apply(p.int(a), 3))
    for x, y in [(7, 2), (-7, 2), (7, -2), (-7, -7), (0, 5)]:
        assert p.run(f"{x} {y}") == f"{apply(x, y)} {apply(-7, y)} {apply(x, 3)}".lower(), name

p = Program()
a, xs, text = p.read_int(), p.array(range(3)), p.read_line()
xs[1] += a
p.println(~a, " ", a << 2, " ", a >> 1, " ", a.div(2), " ", a.rem(2), " ", xs[1], " ", text == "ab", text != "ab")
with p.range(9, 0, -2) as i:
    with p.if_(i == 7):
        p.continue_()
    with p.elif_((i < xs.len()) & (lambda: xs[i] < 0)):
        p.break_()
    with p.elif_((i == 5) | ~(i < 9)):
        p.print("!")
    with p.else_():
        p.print(i)
with p.each(text) as a_char:
    i = a_char + 1
    p.print(i.as_char())
p.print(p.std.big("99999999999") * p.std.big(a), p.std.split(text, "a")[1])
print(p.run("-5 ab"))`;
    expect(python(script)).toMatchObject({
      stderr: "",
      stdout: "4 -20 -3 -2 -1 -4 truefalse\n!!3bc-499999999995b\n",
    });
  });

  // biome-ignore format: a table
  const MISUSES = {
    "if a < b: pass": "`with p.if_(c):`",
    "a < b & b < 9": "`(a < b) & (b < c)`",
    "max(a, b)": "`with p.if_(c):`",
    "range(a)": "`with p.range(n) as i:`",
    "p.print(f'{a}')": "only known when the built program runs",
    "p.print(a / b)": "`a // b`",
    "a + 0.5": "a float will not do",
    "p.int(10**30)": "1000000000000000000000000000000 is out of range",
    "a.value = 1": "`x.set(...)`",
    "len(xs)": "only known when the built program runs",
    "old = a; a += 1": "`b = p.int(a)`",
    "with p.range(a): count += 1": "`count` changes in this block once",
    "for x in xs: pass": "`with p.each(a) as x:`",
    "p.readInt()": "Write `read_int`",
    "p.if_(a < b)": "needs `with`",
    "for i in p.range(3): pass": "needs `with`",
    "with p.if_(a is b): pass": "`a == b`",
    "with p.else_(): pass": "straight after",
    "with p.while_(a < b): a += 1": "lambda",
    "with p.while_(lambda: a < b): p.print(a)": "can never end",
    "with p.range(3): a = a + 1; p.print(a)": "`x.set(...)`",
    "with p.if_(a < b): a = 0": "`x.set(...)`",
    "with p.if_(a < b): found = True\np.print(found)": "`found` changes",
    "with p.range(3): fresh = p.int()\np.print(fresh)": "which has ended",
    "p.print(xs[b])": "out of range",
  };

  test("in code that is not converted, a misuse names the line and the right spelling", () => {
    const script = `
import json
for code in ${JSON.stringify(Object.keys(MISUSES))}:
    p = Program()
    names = dict(p=p, a=p.read_int(), b=p.read_int(), xs=p.array([1]), found=False, count=0)
    try:
        exec(compile(f"\\n{code}\\np.print(a); p.run('1 2')", "case.py", "exec"), names)
        print("nothing was raised")
    except LibraryError as error:
        print(error)
p = Program()
p.break_()`;
    const { stdout, stderr, status } = python(script);
    for (const [index, [code, advice]] of Object.entries(MISUSES).entries()) {
      const message = stdout.split("\n")[index];
      expect.soft(message, code).toContain(advice);
      expect(message, code).toMatch(advice === "which has ended" ? /^case\.py:3: / : /^case\.py:2: /);
    }
    expect(stderr).toMatch(/^Misuse: .*make\.py:13: there is no loop to break out of\n$/);
    expect(status).toBe(1);
  });
});
