/** The evaluator's profile: how often each statement ran, apart for each set of functions that were under way. */
import { obtain } from "./obtain.ts";
import type { Func, Position } from "./program.ts";

export interface CallContext {
  /** The running function and those that wait for it. Recursion adds none. */
  readonly active: readonly Func[];
  readonly places: readonly Position[];
  /** For each of the places. */
  readonly counts: Float64Array;
  readonly callees: Map<Func, CallContext>;
}

export class CallContexts {
  private readonly numbers = new Map<Func, number>();
  private readonly byKey = new Map<string, CallContext>();

  get all(): CallContext[] {
    return [...this.byKey.values()];
  }

  enter(caller: CallContext | undefined, func: Func, places: readonly Position[]): CallContext {
    return obtain(caller?.callees ?? new Map(), func, () => {
      const active = [...new Set([...(caller?.active ?? []), func])];
      const numberOf = (each: Func): number => obtain(this.numbers, each, () => this.numbers.size);
      const key = `${numberOf(func)} ${active.map(numberOf).sort()}`;
      return obtain(this.byKey, key, () => ({
        active,
        places,
        counts: new Float64Array(places.length),
        callees: new Map(),
      }));
    });
  }
}
