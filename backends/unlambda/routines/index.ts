import { obtain } from "../../../ir/obtain.ts";
import { FAULT_PREFIX, type FaultKind, faultMessage } from "../../../ir/ops.ts";
import type { Position } from "../../../ir/program.ts";
import { RoutinePlace } from "../../../ir/runtime-place.ts";
import { NEEDS_HIGH_BYTES } from "../../backend.ts";
import type { ByteHandling } from "../high-bytes.ts";
import { numeral } from "../link.ts";
import * as term from "../term.ts";
import { type Macro, parseTerm } from "./notation.ts";
import { after, even, NUMBERS, numberTerm, odd, thenIgnoring } from "./numbers.ts";
import { node, STRUCTURES } from "./structures.ts";
import { textRoutines } from "./text.ts";

const { apply, K, S } = term;

export type RoutineName = keyof (typeof NUMBERS & typeof STRUCTURES & ReturnType<typeof textRoutines>);

const CONSTANTS: Readonly<Record<string, term.Term>> = {
  S,
  K,
  I: term.I,
  V: term.V,
  E: term.EXIT,
  C: term.literal("c"),
  READ: term.READ,
  REPRINT: term.literal("|"),
  T: term.TRUE,
  F: term.FALSE,
  SEVEN: numeral(7),
  EIGHT: numeral(8),
  HIGH_BYTE_ERROR: stopWith(`${FAULT_PREFIX}${NEEDS_HIGH_BYTES}\n`),
  NO_NUMBER: stopWith(faultMessage("no number")),
};

/** The function that prints the message and ends the program. */
function stopWith(message: string): term.Term {
  return apply(S, apply(K, term.EXIT), term.textPrinter([...new TextEncoder().encode(message)]));
}

const MACROS: Readonly<Record<string, Macro>> = {
  pair: term.pair,
  node,
  even,
  odd,
  after,
  loop: (body) => term.inert(apply(S, S, K, body)),
  /** Ignores the four cases that a number would choose from, then the second of two arguments. */
  opaque: (printer) => term.ignoring(4, thenIgnoring(term.tuple([printer]))),
};

/** The routines and constants of one program. Each is made when it is first asked for. */
export class Routines {
  private readonly sources: Readonly<Record<string, string>>;
  private readonly definitions = new Map<string | number, term.Definition>();
  private readonly places = new Map<RoutineName, RoutinePlace>();

  constructor(bytes: ByteHandling) {
    this.sources = { ...NUMBERS, ...STRUCTURES, ...textRoutines(bytes) };
  }

  named(name: RoutineName, site: Position, hot = false): term.Term {
    const at = obtain(this.places, name, () => new RoutinePlace(name)).usedAt(site);
    const make = (): term.Definition => ({
      kind: "routine",
      body: parseTerm(this.sources[name], (inner) => this.lookUp(inner, at)),
      at,
    });
    return term.use(obtain(this.definitions, name, make), hot);
  }

  fault(kind: FaultKind): term.Term {
    return term.use(
      obtain(this.definitions, `fault ${kind}`, () => ({
        kind: "routine",
        body: stopWith(faultMessage(kind)),
      })),
    );
  }

  number(value: number): term.Term {
    if (value === 0 || value === -1) return numberTerm(value);
    return term.use(obtain(this.definitions, value, () => ({ kind: "routine", body: numberTerm(value) })));
  }

  private lookUp(name: string, site: Position): Macro {
    if (name in MACROS) return MACROS[name];
    if (name in CONSTANTS) return () => CONSTANTS[name];
    if (name in this.sources) return () => this.named(name as RoutineName, site);
    if (Number.isNaN(+name)) throw new Error(`there is no routine ${name}`);
    return () => this.number(+name);
  }
}
