/** Blocks as the layout sees them: numbered, measured, and with the text of each way to branch. */
import type { Position } from "../../../ir/program.ts";
import { successorsOf } from "../../graph/block.ts";
import { type CodeBlock, type Op, stepsOf, testFor } from "../code.ts";

/** The cells on each side of an arrow, in the order in which the pointer meets them. */
export interface Gate {
  readonly before: string;
  readonly after: string;
  /** The steps to go straight on. To take the arrow is one more. */
  readonly steps: number;
}

export interface Exit {
  readonly to: number;
  readonly frequency: number;
  /** For a branch: gates that turn off to here, heading east and west, and a `|` that goes up to here. */
  readonly east: Gate;
  readonly west: Gate;
  readonly fork: Gate;
}

export interface Node {
  readonly index: number;
  readonly kind: CodeBlock["end"]["kind"];
  readonly at: Position;
  readonly frequency: number;
  readonly ops: readonly Op[];
  /** The width of the ops before each one, and of all. */
  readonly offsets: readonly number[];
  /** The ops before which the pointer may turn, with the end. */
  readonly cuts: readonly number[];
  readonly exits: readonly Exit[];
  readonly sources: number[];
  /** For a table: what stands before its arrows. */
  readonly gate: Gate;
}

export const OPEN = gate("");
const PUSH_SPACE = "' ";

export function nodesOf(blocks: readonly CodeBlock[]): Node[] {
  const indexes = new Map(blocks.map((block, index) => [block, index]));
  const nodes = blocks.map((block, index): Node => {
    const { items: ops, end, frequency } = block;
    const offsets = [0];
    for (const op of ops) offsets.push(offsets[offsets.length - 1] + op.text.length);
    const cuts = [...offsets.keys()].filter((cut) => {
      return cut === ops.length || ops[cut - 1]?.text !== PUSH_SPACE;
    });
    const exits = successorsOf(block).map((next, place): Exit => {
      const to = indexes.get(next) as number;
      if (end.kind !== "branch") {
        return {
          to,
          frequency: end.kind === "table" ? next.frequency : frequency,
          east: OPEN,
          west: OPEN,
          fork: OPEN,
        };
      }
      const truth = place === 0;
      const [onZero, onOther] = [testFor(end.test, !truth), testFor(end.test, truth)];
      return {
        to,
        frequency: frequency * (truth ? end.chance : 1 - end.chance),
        east: gateRound(`${onOther}#v_`),
        west: gateRound(`${onZero}#v_`),
        fork: gate(onOther),
      };
    });
    const table = gate("k", "v".repeat(Math.max(0, exits.length - 1)));
    return {
      index,
      kind: end.kind,
      at: end.at,
      frequency,
      ops,
      offsets,
      cuts,
      exits,
      sources: [],
      gate: table,
    };
  });
  for (const node of nodes) for (const exit of node.exits) nodes[exit.to].sources.push(node.index);
  return nodes;
}

function gate(before: string, after = ""): Gate {
  return { before, after, steps: stepsOf(before) + Number(after === "_") };
}

function gateRound(text: string): Gate {
  const arrow = text.lastIndexOf("v");
  return gate(text.slice(0, arrow), text.slice(arrow + 1));
}
