import { expect, test } from "vitest";
import { LANGUAGES } from "../../runtime/types.ts";
import { defaultDataset } from "../../src/experiment/cases/index.ts";
import { Program } from "../../stdlib/index.ts";
import { onTarget } from "./support.ts";

function readList(p) {
  const numbers = p.array([], "numbers");
  p.range(p.readInt(), () => numbers.push(p.readInt()));
  return numbers;
}

const SOLUTIONS = {
  E04(p) {
    p.print(p.readInt().add(p.readInt()));
  },
  E08(p) {
    const line = p.readLine();
    p.while(
      () => line.len().gt(0),
      () => p.print(line.pop()),
    );
  },
  M06(p) {
    const [a, b] = [p.readInt("a"), p.readInt("b")];
    p.while(
      () => b.ne(0),
      () => {
        const rest = a.rem(b);
        a.set(b);
        b.set(rest);
      },
    );
    p.print(p.std.abs(a));
  },
  M13(p) {
    const numbers = readList(p);
    p.std.sort(numbers);
    p.std.print_joined(numbers, " ");
  },
  H05(p) {
    p.print(p.std.big(p.readLine()).add(p.std.big(p.readLine())));
  },
  H06(p) {
    const longest = p.string();
    p.each(p.std.words(p.readLine()), (word) =>
      p.if(word.len().gt(longest.len()), () => longest.copyFrom(word)),
    );
    p.print(longest);
  },
  H19(p) {
    const counter = p.int(0, "counter");
    p.loop(() => {
      const c = p.readLineChar();
      p.if(c.eq(0), () => p.break())
        .elseIf(c.eq("+"), () => counter.inc())
        .elseIf(c.eq("-"), () => counter.dec())
        .else(() => counter.set(0));
    });
    p.print(counter);
  },
  X14(p) {
    const numbers = readList(p);
    p.range(numbers.len(), (i) => {
      const j = i.add(1);
      p.while(
        () => j.lt(numbers.len()).and(() => numbers.get(j).le(numbers.get(i))),
        () => j.inc(),
      );
      p.if(
        j.lt(numbers.len()),
        () => p.print(numbers.get(j), " "),
        () => p.print("-1 "),
      );
    });
  },
  X20(p) {
    const [people, step, survivor] = [p.readInt(), p.readInt(), p.int()];
    p.range(2, people.add(1), (size) => survivor.set(survivor.add(step).mod(size)));
    p.print(survivor.add(1));
  },
};

const { problems } = await defaultDataset({ ids: Object.keys(SOLUTIONS) });

// The sum is built for every language. The others take turns, since building is most of the cost.
const plan = problems.map((problem, index) => ({
  ...problem,
  languages: index === 0 ? LANGUAGES : [...new Set(["brainfuck", LANGUAGES[index % LANGUAGES.length]])],
}));

test.each(plan)("$id through the library alone, in $languages", async ({ id, cases, languages }) => {
  const p = new Program();
  SOLUTIONS[id](p);
  for (const run of [(input) => p.run(input), ...languages.map((language) => onTarget(p, language))]) {
    for (const { input, output } of cases) expect((await run(input)).trimEnd()).toBe(output.trimEnd());
  }
});
