/**
 * Keeps the evaluator in step with a machine. The machine runs a debug build, which prints a mark at each stop,
 * and each mark moves the evaluator on to its own next stop. So no back end has to say where a variable is kept,
 * and the passes may do to it what they like.
 */

import { toExpr } from "../../../../ir/expr.ts";
import { BIT_OPS } from "../../../../ir/ops.ts";
import { expandPrimitives } from "../../../../ir/passes/expand-primitives.ts";
import { widenIntegers } from "../../../../ir/passes/integer-width.ts";
import type { FaultOptions } from "../../../../ir/passes/options.ts";
import { rewriteProgram } from "../../../../ir/passes/rewrite.ts";
import type { Program } from "../../../../ir/program.ts";
import type { Primitive, TargetTraits } from "../../../../ir/target-traits.ts";
import { areSame } from "../../../../ir/walk.ts";
import { Stop } from "../../../../runtime/stop.ts";
import { type BuildOptions, chooseBackend } from "../../../api/build.ts";
import type { Lowered } from "../../../api/source.ts";
import { HOOKS, MARK } from "./hooks.ts";
import { instrument, type Reporting } from "./instrument.ts";
import { SourceRun } from "./source-run.ts";

const PRIMITIVES: readonly Primitive[] = [
  ...(["input", "write_int", "write_text", "each", "extend", "divmod", "mul", "div", "rem"] as const),
  ...BIT_OPS,
];

/** The program to build for the machine, and the one that follows it. Throws `CompileError`. */
export async function debugPrograms(
  lowered: Lowered,
  options: BuildOptions,
): Promise<{ marking: Lowered; reporting: Reporting }> {
  const { backend, settings } = await chooseBackend(options);
  const target = backend.traits(settings);
  const { reporting, stopping } = instrument(lowered);
  if (target.exactIntegers && !options.checked && !options.unchecked) widenIntegers(reporting.program);
  return { marking: { ...lowered, program: withMarks(stopping(), target, options) }, reporting };
}

function withMarks(program: Program, target: TargetTraits, { unchecked }: FaultOptions): Program {
  const printsCharacters = target.input?.read === "code_point";
  if (printsCharacters) {
    // A mark may come between two bytes of one character, so the bytes are gathered before the marks are in.
    rewriteProgram(program, (statement, { name }) => (name === HOOKS.stop ? [] : statement));
    expandPrimitives(program, {
      level: "none",
      unchecked,
      target: { ...target, native: new Set(PRIMITIVES) },
    });
  }
  rewriteProgram(program, (statement) => {
    if (statement.kind !== "call" || statement.callee.name !== HOOKS.stop) return statement;
    return {
      kind: printsCharacters ? "write_code_point" : "write_byte",
      value: toExpr(MARK),
      at: statement.at,
    };
  });
  return program;
}

export class Follower {
  readonly run: SourceRun;
  /** The machine has gone where the source does not, as an unchecked build may after a fault. */
  isLost = false;
  /** What each has printed since they were last compared. */
  private readonly expected: number[] = [];
  private readonly seen: number[] = [];
  /** The program itself has printed this many bytes that look like marks, and the machine has not yet. */
  private lookalikes = 0;

  constructor(reporting: Reporting, input: string) {
    const onOutput = (bytes: Uint8Array): void => {
      for (const byte of bytes) {
        this.expected.push(byte);
        if (byte === MARK) this.lookalikes++;
      }
    };
    this.run = new SourceRun(reporting, { input, onOutput });
  }

  /** Takes the machine's next byte of output, and says whether it is the program's own. */
  take(byte: number): boolean {
    if (this.isLost) return byte !== MARK;
    if (byte === MARK) {
      if (this.lookalikes === 0) this.catchUp();
      if (this.lookalikes === 0) return false;
      this.lookalikes--;
    }
    this.seen.push(byte);
    return true;
  }

  private catchUp(): void {
    const { run, expected, seen } = this;
    try {
      const hasStopped = run.advance(() => this.lookalikes === 0);
      // A machine that prints whole characters may be a few bytes behind.
      const common = Math.min(expected.length, seen.length);
      const agrees = areSame(expected.splice(0, common), seen.splice(0, common));
      this.isLost = !agrees || (!hasStopped && this.lookalikes === 0);
    } catch (thrown) {
      if (!(thrown instanceof Stop)) throw thrown;
      this.isLost = true;
    }
  }
}
