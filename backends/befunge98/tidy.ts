/** Makes the graph of stack code smaller: fewer blocks, shorter code, and shared tails. */
import { mergeTails } from "../graph/tails.ts";
import { threadJumps } from "../graph/threading.ts";
import { type CodeBlock, opsOf, piecesOf, testFor, textOf } from "./code.ts";
import type { Abilities } from "./dialects.ts";
import { peephole } from "./peephole.ts";
import type { Goal } from "./schedule.ts";

/** An ending this short is cheaper to repeat than to jump to. */
const LONGEST_REPEATED = 3;
const MERGING_ROUNDS = 3;
/** What a jump takes. In a grid, its column also widens other rows. */
const JUMP = {
  line: { bytes: 5, steps: 3 },
  grid: { bytes: 30, steps: 12 },
  bytecode: { bytes: 4, steps: 3 },
};

/** The first block stays the entry. */
export function tidy(linked: readonly CodeBlock[], abilities: Abilities, { stepPrice }: Goal): CodeBlock[] {
  const thread = (all: readonly CodeBlock[]): CodeBlock[] =>
    threadJumps(all, { dropTest: (tests, { end }) => opsOf(`${tests[0].code}$`, end.at) });
  let blocks = thread(linked);
  for (const block of blocks) {
    repeatEnding(block);
    hoistTest(block);
    block.items = peephole(block.items, abilities.unbounded);
  }
  blocks = thread(blocks);
  const jump = JUMP[abilities.layout];
  for (let round = 0; round < MERGING_ROUNDS; round++) {
    const merged = mergeTails(blocks, {
      keyOf: ({ text, site }) => site ?? text,
      testKey: (tests) => JSON.stringify(tests),
      bytesOf: ({ text }) => text.length,
      endBytes: () => jump.bytes,
      jumpBytes: jump.bytes,
      jumpPrice: jump.steps * stepPrice,
    });
    if (!merged) break;
    blocks = thread(merged);
  }
  return blocks;
}

function repeatEnding(block: CodeBlock): void {
  const next = block.end.kind === "jump" ? block.end.to : undefined;
  if (next?.end.kind !== "halt" || next.items.length > LONGEST_REPEATED) return;
  if (textOf(next.items).length > LONGEST_REPEATED) return;
  block.items.push(...next.items);
  block.end = next.end;
}

/** Moves what all of a branch's tests begin with into the block, where the peephole rules and the layout see it. */
function hoistTest(block: CodeBlock): void {
  const { end } = block;
  if (end.kind !== "branch") return;
  const wanted = [true, false].flatMap((sense) => [true, false].map((boolean) => ({ sense, boolean })));
  const tests = wanted.map((test) => ({ ...test, code: testFor(end.test, test.sense, test.boolean) }));
  const [first, ...others] = tests.map((test) => piecesOf(test.code));
  const differs = first.findIndex((piece, index) => others.some((other) => other[index] !== piece));
  const shared = (differs < 0 ? first : first.slice(0, differs)).join("");
  for (const op of opsOf(shared, end.at)) block.items.push(op);
  block.end = { ...end, test: tests.map((test) => ({ ...test, code: test.code.slice(shared.length) })) };
}
