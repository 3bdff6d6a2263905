import type { BitOp, RawRead } from "./ops.ts";
import type { Expr, Statement } from "./program.ts";
import { type Range, widthOf } from "./range.ts";

export const OPTIMIZATION_LEVELS = ["none", "speed", "size"] as const;
export type OptimizationLevel = (typeof OPTIMIZATION_LEVELS)[number];

/**
 * Operations that have a definition in simpler IR. `input` stands for `read_line` and the reads of
 * the protocol, which share their look-ahead and so are replaced together.
 */
export type Primitive =
  | "input"
  | "fault"
  | "write_int"
  | "write_text"
  | "each"
  | "extend"
  | "divmod"
  | "mul"
  | "div"
  | "rem"
  | BitOp;

/** A `maxLength` for an interpreter that spends several bytes on each element. */
export const MOST_ELEMENTS = 2 ** 28;

/** What the passes need to know of a target. */
export interface TargetTraits {
  /** The primitives that the back end takes as they are. The rest are replaced by their definitions. */
  readonly native: ReadonlySet<Primitive>;
  /** What a call adds to the output, in IR nodes. The more that is, the more is inlined. */
  readonly callCost: number;
  /** What reading or setting a cell adds to the output, in IR nodes, beside 1 for an operator. */
  readonly cellCost?: number;
  /** What loading an element costs beside its index, in the same nodes. An expensive one is kept in a cell for reuse. */
  readonly loadCost?: number;
  /** The same for an array's length. By default it is as cheap as a cell. */
  readonly lengthCost?: number;
  /**
   * What one operator or statement adds to the output, without its operands and bodies, in the unit of
   * `callCost`. For a target whose operations differ greatly in size. By default each adds 1.
   */
  nodeCost?(node: Expr | Statement): number;
  /** Arrays share storage only if this gives the same for their elements' ranges. By default it is their width. */
  elementFormat?(range: Range): unknown;
  /** A cell costs the same whatever its range, so a narrow one may merge with a wide one. */
  readonly uniformCells?: boolean;
  /** No array is ever longer, nor would one be that a pass removes: no interpreter has the memory. */
  readonly maxLength?: number;
  /** The room of each array. To pass it is the fault `out of memory`. `input` may not be native. */
  readonly capacity?: number;
  /** It multiplies and divides in one step, whatever the operands. */
  readonly wordArithmetic?: boolean;
  /** Its integers have no bound, so it can carry on with a value that has left 32 bits. */
  readonly exactIntegers?: boolean;
  /** But its division is exact only up to 2^53. */
  readonly floatDivision?: boolean;
  /** How it reads, where `input` is not native. By default, by `raw`. */
  readonly input?: InputFacts;
}

export interface InputFacts {
  /** Its own instruction. A target that reads code points also prints them, and has exact integers. */
  readonly read: RawRead;
  /** A test by arithmetic is cheaper than two branches. */
  readonly costlyBranches?: boolean;
  /** It has an instruction for `valid_int`, which serves if nothing else is read. */
  readonly readsNumbers?: boolean;
}

/** Whether the target holds values of the two ranges at the same cost. */
export function costAlike(a: Range, b: Range, target: TargetTraits): boolean {
  return target.uniformCells === true || widthOf(a) === widthOf(b);
}
