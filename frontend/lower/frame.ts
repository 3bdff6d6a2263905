import { obtain } from "../../ir/obtain.ts";
import type { Position } from "../../ir/program.ts";
import type { Routine, Variable } from "../check/tree.ts";
import type { Type } from "../check/types.ts";
import type { Node } from "../check/walk.ts";
import type { Span } from "../source.ts";
import { copy } from "./changes.ts";
import type { Layout } from "./layout.ts";
import { type Home, homesOf, type Place, partsOf } from "./storage.ts";
import type { Stretch, Usage } from "./usage.ts";
import type { Writer } from "./writer.ts";

/** One copy of a function while it is lowered: where its variables are, and which homes are in use. */
export class Frame {
  readonly usage: Usage;
  readonly w: Writer;
  /** The moment of the statement being lowered. */
  now = 0;
  private readonly places = new Map<Variable, Place>();
  /** The variables that are, or are views of, each home. */
  private readonly holders = new Map<Home, Variable[]>();
  private readonly paramHomes = new Set<Home>();
  /** Temporaries, and homes whose value is half built. */
  private readonly held: Home[] = [];
  private readonly taken = new Map<Type, number>();
  private readonly temporaries = new Set<Home>();

  constructor(
    readonly layout: Layout,
    readonly routine: Routine,
    /** Where an array or struct result goes. */
    readonly result: readonly Home[],
  ) {
    this.usage = layout.usage.of(routine);
    this.w = layout.w;
  }

  during(node: Node): Stretch {
    return this.usage.during(node);
  }

  position({ file, start }: Span): Position {
    return { file: file.path, ...file.locate(start), within: this.routine.name };
  }

  /** Places the statements that `build` writes. */
  at<Result>(span: Span, build: () => Result): Result {
    const outer = this.w.at;
    this.w.at = this.position(span);
    const result = build();
    this.w.at = outer;
    return result;
  }

  bind(variable: Variable, place: Place): void {
    this.places.set(variable, place);
    for (const home of homesOf(place)) {
      if (home.kind === "cell" && !home.cell.global) continue;
      obtain(this.holders, home, () => []).push(variable);
      if (variable.role === "parameter") this.paramHomes.add(home);
    }
  }

  placeOf(variable: Variable): Place {
    return this.places.get(variable) ?? this.layout.homesOf(variable, this.routine);
  }

  /** Homes that are free until `release`. */
  temporary(type: Type): Home[] {
    return partsOf("", type).map((part) => {
      const index = this.taken.get(part.type) ?? 0;
      const home = this.layout.temporary(this.routine, part.type, index);
      this.taken.set(part.type, index + 1);
      this.temporaries.add(home);
      this.held.push(home);
      return home;
    });
  }

  copied(place: Place, type: Type): Home[] {
    const homes = this.temporary(type);
    copy(this.w, homes, place);
    return homes;
  }

  /** Keeps a variable's homes safe from recursion until `release`. */
  hold(homes: readonly Home[]): void {
    this.held.push(...homes);
  }

  get mark(): number {
    return this.held.length;
  }

  release(mark: number): void {
    for (const home of this.held.splice(mark)) {
      if (this.temporaries.has(home)) this.taken.set(home.type, (this.taken.get(home.type) ?? 1) - 1);
    }
  }

  /** Runs `build`, and frees the temporaries that it took. */
  scoped<Result>(build: () => Result): Result {
    const { mark } = this;
    const result = build();
    this.release(mark);
    return result;
  }

  /** Whether the code in the stretch can read or change the place, under any name. */
  isTouched(place: Place, stretch: Stretch): boolean {
    return this.namesOf(place).some((variable) => this.usage.isTouched(variable, stretch));
  }

  isWritten(place: Place, stretch: Stretch): boolean {
    return this.namesOf(place).some((variable) => this.usage.isWritten(variable, stretch));
  }

  /** Whether the home's value may be wanted from the moment on. Temporaries from `mark` on do not count. */
  isNeeded(home: Home, moment: number, mark = this.mark): boolean {
    if (this.paramHomes.has(home) || (!home.owner.routine && !this.result.includes(home))) return true;
    const position = this.held.indexOf(home);
    return (
      (position >= 0 && position < mark) ||
      this.holdersOf(home).some((holder) => this.usage.neededUntil(holder) > moment)
    );
  }

  /** The homes that this function may be using. */
  homesInUse(): Set<Home> {
    return new Set([...this.paramHomes, ...this.holders.keys(), ...this.held]);
  }

  private namesOf(place: Place): Variable[] {
    return homesOf(place).flatMap((home) => [
      ...this.holdersOf(home),
      ...(home.owner.global ? [home.owner.global] : []),
    ]);
  }

  /** Forgets those that are done with, so that a long function takes no more time than its length. */
  private holdersOf(home: Home): Variable[] {
    const holders =
      this.holders.get(home)?.filter((holder) => this.usage.neededUntil(holder) > this.now) ?? [];
    if (holders.length > 0) this.holders.set(home, holders);
    else this.holders.delete(home);
    return holders;
  }
}
