import { obtain } from "../../ir/obtain.ts";
import { mergeTails } from "../graph/tails.ts";
import { bytesOf } from "./constants.ts";
import {
  type Block,
  blocksFrom,
  isFormula,
  isRole,
  type Role,
  tidy,
  type Value,
  valuesOf,
} from "./script.ts";

const ROUNDS = 3;
/** A sentence without its value, and with its share of speakers' names and stage directions. */
const SENTENCE_BYTES = 20;
/** A goto, and its share of a scene's heading and stage directions. */
const JUMP = { bytes: 50, steps: 2 };

/** Blocks that end with the same sentences say them once. Numbers must be spelt already. */
export function shareTails(entry: Block, price: number): void {
  const roles = new Map<Role, number>();
  const keyOf = (value: Value): string => {
    if (isFormula(value)) return `${value.operator}(${value.operands.map(keyOf)})`;
    return isRole(value) ? `#${obtain(roles, value, () => roles.size)}` : `${value}`;
  };
  for (let round = 0, merged = true; merged && round < ROUNDS; round++) {
    merged =
      mergeTails(blocksFrom(entry), {
        keyOf: (line) =>
          line.kind === "ask" ? undefined : `${line.kind} ${[line.role, ...valuesOf(line)].map(keyOf)}`,
        bytesOf: (line) => SENTENCE_BYTES + ("value" in line ? bytesOf(line.value) : 0),
        endBytes: () => JUMP.bytes,
        jumpBytes: JUMP.bytes,
        jumpPrice: JUMP.steps * price,
      }) !== undefined;
    tidy(entry);
  }
}
