/** An Eso program on trial. It goes to several targets with several inputs in a row, so it keeps its work. */
import { type EmitOptions, Unsupported } from "../../../backends/backend.ts";
import { compileIr } from "../../../backends/compile.ts";
import type { CheckedProgram } from "../../../frontend/check/tree.ts";
import { obtain } from "../../../ir/obtain.ts";
import type { FaultKind } from "../../../ir/ops.ts";
import { type Contract, contractFor } from "../../api/contract.ts";
import { checkedOutput } from "../../api/judge.ts";
import { loadBackend } from "../../api/registry.ts";
import { evaluateLowered } from "../../api/run.ts";
import { type Lowered, lower } from "../../api/source.ts";
import { checked } from "./tree/check.ts";
import { evaluateTree } from "./tree/evaluate.ts";
import type { Setup, Trial } from "./trial.ts";

/** What a program means, on one input. */
export interface Meaning {
  /** What the program itself prints. */
  readonly printed: Uint8Array;
  /** With the fault's message, if there is one. */
  readonly output: Uint8Array;
  readonly fault?: FaultKind;
  readonly steps: number;
  /** What the IR gives instead, if the front end has lowered the program wrongly. */
  readonly lowered?: Uint8Array;
}

/** Of the evaluator, unless a trial asks for more. */
export const MOST_STEPS = 20_000;
const MOST_OUTPUT_BYTES = 1 << 16;
/** The tree evaluator counts every operator and every element that it copies. */
const TREE_STEPS_TO_A_STEP = 10;

/** Whatever its methods throw is a fault of the compiler. */
export class EsoProgram {
  private static last: EsoProgram | undefined;
  private readonly meanings = new Map<string, Meaning | undefined>();
  private readonly contracts = new Map<string, Contract | undefined>();
  private readonly codes = new Map<string, Uint8Array | undefined>();
  private readonly tree: CheckedProgram | undefined;

  private constructor(
    private readonly source: string,
    private readonly lowered: Lowered,
  ) {
    this.tree = checked(source);
  }

  static async of(source: string): Promise<EsoProgram> {
    if (EsoProgram.last?.source !== source) EsoProgram.last = new EsoProgram(source, await lower(source));
    return EsoProgram.last;
  }

  /** Gives nothing if the program runs too long. */
  meaningOn(input: Uint8Array, mostSteps = MOST_STEPS): Meaning | undefined {
    return obtain(this.meanings, input.join(), () => {
      const { verdict, output, fault, steps, error } = evaluateLowered(this.lowered, {
        input,
        limits: { steps: mostSteps, outputBytes: MOST_OUTPUT_BYTES },
      });
      if (verdict === "internal_error") throw new Error(error?.message);
      const ended = verdict === "ok" || fault !== undefined;
      const meaning = meaningOf(output.slice(), fault, steps);
      const plain = this.tree && evaluateTree(this.tree, input, TREE_STEPS_TO_A_STEP * steps + 1000);
      if (!plain || plain.ending === "limit" || plain.ending === "unknown")
        return ended ? meaning : undefined;
      const right = meaningOf(plain.output, plain.ending === "ok" ? undefined : plain.ending, steps);
      // IR that is still running is wrong only if it has already printed something else.
      const compared = ended ? right.output : right.output.subarray(0, meaning.output.length);
      if (Buffer.compare(compared, meaning.output) !== 0) return { ...right, lowered: meaning.output };
      return ended ? meaning : undefined;
    });
  }

  /** What the trial's build may print. Gives nothing if anything will do. */
  contractFor({
    target,
    dialect,
    build,
    input,
    mostSteps: maxSteps = MOST_STEPS,
  }: Trial): Contract | undefined {
    const [checked, unchecked, onlyUtf8] = [
      build?.checked,
      build?.unchecked,
      target === "shakespeare" && dialect !== "spl2c",
    ];
    return obtain(this.contracts, [checked, unchecked, onlyUtf8, input].join(), () =>
      contractFor(this.lowered.program, { input, maxSteps, checked, unchecked, onlyUtf8 }),
    );
  }

  /** Gives nothing if the back end refuses the program, as it may. */
  async codeFor(
    { target, dialect, build, machine }: Setup & Required<Pick<Setup, "build">>,
    needs: Pick<EmitOptions, "highBytes" | "memory">,
  ): Promise<Uint8Array | undefined> {
    const backend = await loadBackend(target);
    const options = { dialect, ...machine, ...build, ...needs };
    return obtain(this.codes, JSON.stringify([target, options]), () => {
      try {
        return compileIr(this.lowered.program, backend, options).code;
      } catch (thrown) {
        if (thrown instanceof Unsupported) return undefined;
        throw thrown;
      }
    });
  }
}

function meaningOf(printed: Uint8Array, fault: FaultKind | undefined, steps: number): Meaning {
  return { printed, fault, steps, output: checkedOutput(printed, fault) };
}
