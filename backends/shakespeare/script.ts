/** The back end's own form of a program: a flow graph whose lines are each one sentence of the play. */
import type { Comparison } from "../../ir/ops.ts";
import type { Position } from "../../ir/program.ts";
import type { BinaryOperator, UnaryOperator } from "../../runtime/shakespeare/words.ts";
import { type Block as GraphBlock, reversePostorder, successorsOf } from "../graph/block.ts";
import { threadJumps } from "../graph/threading.ts";

/** A virtual register, with a value and a stack. Until casting there are any number of roles; after it, each is a character. */
export interface Role {
  /** What the role holds, in the source's words. */
  readonly names: readonly string[];
  /** Roles that only save things round calls push and pop in step, so their stacks can be one. */
  stack?: "own" | "calls";
}

export interface Formula {
  readonly operator: UnaryOperator | BinaryOperator;
  readonly operands: readonly Value[];
  /** The operator's place, if it is more exact than the sentence's. */
  readonly at?: Position;
}

export type Value = number | Role | Formula;

/** The characters whose values are certain at some place. */
export type Known = ReadonlyMap<Role, number>;

export interface Test {
  readonly op: Comparison;
  readonly left: Value;
  readonly right: Value;
  /** How the two sides always compare, if their ranges say. */
  readonly always?: "le" | "ge";
  readonly known?: Known;
  /** A question may have a "not". */
  readonly mayNegate?: boolean;
}

export interface Question {
  readonly kind: "ask";
  readonly op: Comparison;
  readonly left: Value;
  readonly right: Value;
}

export type Sentence =
  | { readonly kind: "assign" | "remember"; readonly role: Role; readonly value: Value }
  | { readonly kind: "recall" | "read" | "speak" | "print"; readonly role: Role }
  | Question;

export interface Circumstances {
  readonly at: Position;
  /** The answer to the last question that the sentence waits for. */
  readonly when?: boolean;
  /** How often it is reached, once it is in a scene. */
  readonly frequency?: number;
}

export type Line = Sentence & Circumstances;

export interface Routine {
  readonly name: string;
  readonly recursive: boolean;
  readonly entry: Block;
  /** It sets this role on every path. */
  readonly result?: Role;
  /** Holds the number of the call to return to. */
  caller?: Role;
}

/** `number` tells the call from the routine's others. */
export interface Call {
  readonly routine: Routine;
  readonly number?: number;
}

/** A branch with no test follows the answer to a question among the block's lines. */
export type Block = GraphBlock<Line, Test | undefined, Call>;

export function newRole(name?: string, stack?: Role["stack"]): Role {
  return { names: name === undefined ? [] : [name], stack };
}

export function formula(operator: Formula["operator"], ...operands: Value[]): Formula {
  return { operator, operands };
}

export function plus(left: Value, right: Value): Formula {
  return formula("sum", left, right);
}

export function test(left: Value, op: Comparison, right: Value): Test {
  return { op, left, right };
}

export function isRole(value: Value): value is Role {
  return typeof value === "object" && "names" in value;
}

export function isFormula(value: Value): value is Formula {
  return typeof value === "object" && "operator" in value;
}

export function leavesOf(value: Value): (Role | number)[] {
  return isFormula(value) ? value.operands.flatMap(leavesOf) : [value];
}

export function mapRoles(value: Value, change: (role: Role) => Role): Value {
  if (isFormula(value)) return { ...value, operands: value.operands.map((v) => mapRoles(v, change)) };
  return isRole(value) ? change(value) : value;
}

/** The values that the sentence reads. */
export function valuesOf(line: Sentence): Value[] {
  if (line.kind === "ask") return [line.left, line.right];
  if (line.kind === "speak" || line.kind === "print") return [line.role];
  return "value" in line ? [line.value] : [];
}

/** The role whose value the sentence replaces. */
export function roleSetBy(line: Sentence): Role | undefined {
  return line.kind === "assign" || line.kind === "recall" || line.kind === "read" ? line.role : undefined;
}

export function testedValues({ end }: Block): Value[] {
  return end.kind === "branch" && end.test ? [end.test.left, end.test.right] : [];
}

function calleesOf({ end }: Block): Block[] {
  return end.kind === "call" ? [end.callee.routine.entry] : [];
}

/** The blocks of all the routines that can be reached, in reverse postorder. */
export function blocksFrom(entry: Block): Block[] {
  return reversePostorder(entry, (block) => [...calleesOf(block), ...successorsOf(block)]);
}

/** Removes the jumps and blocks that a script does not need. */
export function tidy(entry: Block): void {
  const blocks = blocksFrom(entry);
  threadJumps(blocks, { roots: [entry, ...blocks.flatMap(calleesOf)], dropTest: () => [] });
}

export function sameValue(a: Value, b: Value): boolean {
  if (!isFormula(a) || !isFormula(b)) return a === b;
  return a.operator === b.operator && a.operands.every((operand, i) => sameValue(operand, b.operands[i]));
}
