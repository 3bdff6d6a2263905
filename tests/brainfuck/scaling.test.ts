// The work of `npm run bench:scaling`. The two large programs are built here at a third of their size.
import { expect, test } from "vitest";
import { SCALING_WORK } from "../../bench/scaling-work.ts";
import { testing } from "../support/backend.ts";

const { build, agrees } = await testing("brainfuck");

async function costOf({ unit }, { source, input }) {
  const { code, run } = await build(source);
  return unit === "bytes" ? code.length : (await run(input)).steps;
}

for (const work of SCALING_WORK) {
  const isLarge = work.unit === "bytes" && work.size > 1;
  test(`${work.name} grows at most ${work.mostGrowth} times`, {
    tags: isLarge ? ["long"] : [],
    timeout: 60_000,
  }, async () => {
    const size = isLarge ? Math.max(35, (work.size * 3) / 10) : work.size;
    const cost = async (at) =>
      (await costOf(work, work.make(at))) - (work.less ? await costOf(work, work.less(at)) : 0);
    const { source, input } = work.make(size);
    await agrees(source, [input]);
    expect((await cost(10 * size)) / (await cost(size))).toBeLessThan(work.mostGrowth);
  });
}
