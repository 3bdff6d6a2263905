/** What the code of one function can name, and how it gets from one state to the next. */
import { NOWHERE } from "../../ir/builder.ts";
import { obtain } from "../../ir/obtain.ts";
import type { Func, Position } from "../../ir/program.ts";
import type { ByteHandling } from "./high-bytes.ts";
import type { RoutineName, Routines } from "./routines/index.ts";
import { FRAME, GLOBALS, type Place, type StateLayout } from "./state.ts";
import { apply, code, type Definition, I, ignoring, K, STATE, type Term, use } from "./term.ts";
import { type Change, follow, type Path, rebuilt, selectors } from "./tree.ts";

/** Choices that pay in some programs and not in others. */
export interface Strategy {
  /** Change a deep place through a shared setter, rather than write out the pairs above it. */
  readonly setters: boolean;
  /** Compare by subtracting, which is slower, and needs no routines of its own. */
  readonly subtracts: boolean;
}

/** What the functions of one program have in common. */
export interface Unit {
  readonly layout: StateLayout;
  readonly bytes: ByteHandling;
  readonly strategy: Strategy;
  readonly routines: Routines;
  readonly functions: ReadonlyMap<Func, Definition>;
  readonly setters: Map<string, Definition>;
}

/** A value for a place, worked out from the state before it. */
export type Assignment = readonly [Place, Term];

/** About the bytes that these take. */
const PAIR_SIZE = 30;
const SELECTOR_SIZE = 7;
const SETTER_SIZE = 70;

export class Scope {
  /** How many loops hold the code that is being written. */
  loops = 0;
  /** The place of the statement that is being written. */
  at: Position = NOWHERE;
  private readonly fetches = new Map<string, Term>();

  constructor(
    readonly unit: Unit,
    readonly func: Func,
    readonly isMain: boolean,
  ) {}

  /** The same term each time, so that a change to a place can be told from a new value for it. */
  get(place: Place): Term {
    const path = this.pathOf(place);
    return obtain(this.fetches, path.join(""), () => follow(STATE, path));
  }

  /** Makes the term as part of that place, if there is one. */
  placed(at: Position | undefined, make: () => Term): Term {
    const outer = this.at;
    this.at = at ?? outer;
    const term = make();
    this.at = outer;
    return term;
  }

  call(name: RoutineName, ...operands: Term[]): Term {
    return apply(this.unit.routines.named(name, this.at, this.isHot), ...operands);
  }

  constant(value: number): Term {
    return this.unit.routines.number(value);
  }

  /** The code that works out a new state, and goes on to `next` with it. */
  step(state: Term, next: Term, at: Position): Term {
    return use({ kind: "code", body: code(next === I ? state : apply(next, state)), at });
  }

  /** No value may read the place of an earlier one, since they may be set together or in turn. */
  assign(assignments: readonly Assignment[], next: Term, at: Position): Term {
    const changes = assignments.map(([place, value]): Change => ({ path: this.pathOf(place), value }));
    if (!this.unit.strategy.setters || rebuildingSize(changes) <= changes.length * SETTER_SIZE) {
      const state = rebuilt(changes, (path) => follow(STATE, path));
      return this.step(state, next, at);
    }
    return assignments.reduceRight((rest, [place, value]) => {
      const change =
        value.kind === "apply" && value.operand === this.get(place) ? value.operator : apply(K, value);
      return this.step(apply(this.setterOf(place, at), change, STATE), rest, at);
    }, next);
  }

  private get isHot(): boolean {
    return this.loops > 0 || !this.isMain;
  }

  private pathOf(place: Place): Path {
    return this.unit.layout.pathOf(this.func, place) as Path;
  }

  /** Takes a function of the place's value, and gives a function of the state. */
  private setterOf(place: Place, at: Position): Term {
    const path = this.pathOf(place);
    const isLocal = path[0] === FRAME[0];
    const start = this.unit.routines.named(isLocal ? "inFrame" : "inGlobals", at);
    const setter = obtain(this.unit.setters, path.join(""), (): Definition => {
      const steps = selectors(path.slice((isLocal ? FRAME : GLOBALS).length));
      return { kind: "routine", body: apply(start, ...steps, ignoring(2, K)) };
    });
    return use(setter, this.isHot);
  }
}

/** About the bytes that `rebuilt` adds to the values. */
function rebuildingSize(changes: readonly Change[]): number {
  let size = (changes.length - 1) * PAIR_SIZE;
  rebuilt(changes, (path) => {
    size += PAIR_SIZE + path.length * SELECTOR_SIZE;
    return I;
  });
  return size;
}
