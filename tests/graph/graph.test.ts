import { describe, expect, test } from "vitest";
import { newBlock, reversePostorder, setJump } from "../../backends/graph/block.ts";
import { chainBlocks } from "../../backends/graph/chains.ts";
import { flowForward, Liveness } from "../../backends/graph/dataflow.ts";
import { graphsOf } from "../../backends/graph/from-ir.ts";
import { mergeTails } from "../../backends/graph/tails.ts";
import { threadJumps } from "../../backends/graph/threading.ts";
import { NOWHERE } from "../../ir/builder.ts";
import { lower } from "../../src/api/source.ts";
import { repeated, testing } from "../support/backend.ts";

/** Each block is its items, a letter each, and then the places of its successors. */
function graph(...rows) {
  const blocks = rows.map(([items]) => ({ ...newBlock(NOWHERE, 1), items: [...items] }));
  for (const [index, [, yes, no]] of rows.entries()) {
    if (yes !== undefined) setJump(blocks[index], blocks[yes]);
    if (no === undefined) continue;
    blocks[index].end = { kind: "branch", test: "?", yes: blocks[yes], no: blocks[no], chance: 0.5 };
  }
  return blocks;
}
const textsOf = (blocks) => blocks.map(({ items }) => items.join(""));

test("threading passes empty blocks, merges a lone successor, and keeps an empty loop", () => {
  const blocks = graph(["a", 1], ["", 2], ["b", 3, 4], ["", 5], ["", 4], ["c"], ["unreached", 5]);
  const threaded = threadJumps(blocks);
  expect(textsOf(threaded)).toEqual(["ab", "", "c"]);
  expect(threaded[0].end).toMatchObject({ yes: blocks[5], no: blocks[4] });
});

test("a tail is merged only where that pays", () => {
  const merged = (jumpPrice) => {
    const blocks = graph(["", 1, 2], ["awxyz", 5], ["", 3, 4], ["bwxyz", 5], ["c", 5], ["d"]);
    const costs = { keyOf: (item) => item, bytesOf: () => 1, endBytes: () => 1, jumpBytes: 1, jumpPrice };
    const result = mergeTails(blocks, costs);
    return result && textsOf(result);
  };
  expect(merged(1)).toEqual(["", "a", "", "b", "wxyz", "c", "d"]);
  expect(merged(10)).toBeUndefined();
});

test("chains take the best links, and keep the first and the last in place", () => {
  const links = [
    { from: "a", to: "z", gain: 9 },
    { from: "a", to: "c", gain: 5 },
    { from: "c", to: "a", gain: 7 },
    { from: "c", to: "b", gain: 1 },
  ];
  expect(chainBlocks([..."azbc"], links, "z").join("")).toBe("acbz");
});

test("dataflow goes round a loop, both ways", () => {
  // A capital sets its variable, and a small letter reads it.
  const blocks = graph(["XY", 1], ["x", 2, 3], ["yZX", 1], ["z"]);
  const item = (letter, live) => (letter < "a" ? live.delete(letter.toLowerCase()) : live.add(letter));
  const live = new Liveness(blocks, { item, end() {} });
  expect(blocks.map((block) => [...live.before(block)].sort().join(""))).toEqual(["z", "xyz", "y", "z"]);
  const seen = flowForward(reversePostorder(blocks[0]), new Set(), {
    exits: ({ items, end }, before) =>
      [end.to, end.yes, end.no].filter(Boolean).map((next) => [next, new Set([...before, ...items])]),
    enter: (letters) => new Set(letters),
    merge: (letters, arriving) =>
      letters.size < [...arriving].reduce((all, one) => all.add(one), letters).size,
  });
  expect([...seen.get(blocks[3])].sort().join("")).toBe("XYZxy");
});

test("loops and their callees are hot, and a fault is cold", async () => {
  const { program } = await lower(`esoc_ir 1
    fn main() {
      local $n
      loop 'outer {
        $n = read raw
        if ($n == 0) { exit 'outer }
        if ($n > 99) { fault "index" }
        call show($n)
      }
    }
    fn show($byte) { write_int $byte }`);
  const [main, show] = graphsOf(program);
  const frequencyOf = (isIt) => main.blocks.find(({ end }) => isIt(end)).frequency;
  expect(show.blocks[0].frequency).toBeCloseTo(4);
  expect(frequencyOf((end) => end.kind === "halt" && !end.fault)).toBeCloseTo(1);
  expect(frequencyOf((end) => end.fault)).toBeLessThan(1e-6);
});

describe.each([
  ["befunge98", 4_000_000],
  ["whitespace", 200_000],
  ["shakespeare", 200_000],
])("%s", async (target, mostText) => {
  const { build } = await testing(target);

  test("-O size is no larger than -O speed", async () => {
    for (const body of ["print(read_int() * 2);", "for c in read_line() { if c != ' ' { print(c); } }"]) {
      const [small, quick] = await Promise.all(
        ["size", "speed"].map((optimize) => build(`fn main() { ${body} }`, { optimize })),
      );
      expect(small.code.length).toBeLessThanOrEqual(quick.code.length);
    }
  });

  test("one more check takes far less than the first, which brings the message", async () => {
    const costOf = async (count) => {
      const source = `fn main() { ${repeated(count, () => "print(100 / (read_char() as int), ' ');")} }`;
      const [checked, free] = await Promise.all(
        [false, true].map((unchecked) => build(source, { unchecked })),
      );
      return checked.code.length - free.code.length;
    };
    expect(await costOf(2)).toBeLessThan(1.5 * (await costOf(1)));
  });

  test("an inlined operator keeps its place", async () => {
    const source = `fn square(a: int) -> int { return a * a; }
      fn inc(a: int) -> int { return a + 1; }
      fn main() { println(inc(square(read_int()))); }`;
    const { spans } = await build(source, { unchecked: true });
    expect(spans.map(({ at }) => at.within)).toEqual(expect.arrayContaining(["square", "inc", "main"]));
  });

  test("a table or a text past the limit is refused, at its place", async () => {
    const table = build(`fn main() {\n print("${"x".repeat(100_000)}y"[read_int()]); }`, {
      optimize: "none",
    });
    await expect(table).rejects.toMatchObject({
      message: expect.stringMatching(/at most 100000 statements/),
      at: { line: 2 },
    });
    const text = { kind: "write_text", bytes: new Array(mostText + 1).fill(65), at: NOWHERE };
    const backend = (await import(`../../backends/${target}/index.ts`)).backend;
    const program = { main: { name: "main", params: [], body: [text] } };
    expect(() => backend.emit(program, { dialect: "standard", optimize: "speed" })).toThrow(
      `at most ${mostText} bytes`,
    );
  });
});
