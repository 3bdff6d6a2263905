/** An Eso program on trial. It goes to several targets with several inputs in a row, so it keeps its work. */
import { type EmitOptions, Unsupported } from "../../../backends/backend.ts";
import { compileIr } from "../../../backends/compile.ts";
import { obtain } from "../../../ir/obtain.ts";
import type { FaultKind } from "../../../ir/ops.ts";
import { checkedOutput } from "../../api/judge.ts";
import { loadBackend } from "../../api/registry.ts";
import { evaluateLowered } from "../../api/run.ts";
import { type Lowered, lower } from "../../api/source.ts";
import type { Setup } from "./trial.ts";

/** What the reference evaluator makes of the program, on one input. */
export interface Meaning {
  /** With the fault's message, if there is one. */
  readonly output: Uint8Array;
  readonly fault?: FaultKind;
  readonly steps: number;
}

const LIMITS = { steps: 20_000, outputBytes: 1 << 16 };

/** Whatever its methods throw is a fault of the compiler. */
export class EsoProgram {
  private static last: EsoProgram | undefined;
  private readonly meanings = new Map<string, Meaning | undefined>();
  private readonly codes = new Map<string, Uint8Array | undefined>();

  private constructor(
    private readonly source: string,
    private readonly lowered: Lowered,
  ) {}

  static async of(source: string): Promise<EsoProgram> {
    if (EsoProgram.last?.source !== source) EsoProgram.last = new EsoProgram(source, await lower(source));
    return EsoProgram.last;
  }

  /** Gives nothing if the program runs too long. */
  meaningOn(input: Uint8Array): Meaning | undefined {
    return obtain(this.meanings, input.join(), () => {
      const { verdict, output, fault, steps, error } = evaluateLowered(this.lowered, {
        input,
        limits: LIMITS,
      });
      if (verdict === "internal_error") throw new Error(error?.message);
      return verdict === "ok" || fault
        ? { fault, steps, output: checkedOutput(output.slice(), fault) }
        : undefined;
    });
  }

  /** Gives nothing if the back end refuses the program, as it may. */
  async codeFor(
    { target, dialect, build }: Required<Setup>,
    needs: Pick<EmitOptions, "highBytes" | "memory">,
  ): Promise<Uint8Array | undefined> {
    const backend = await loadBackend(target);
    const options = { dialect, ...build, ...needs };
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
