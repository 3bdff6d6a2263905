/**
 * Jumps, in a language without them. The current place is a set of paths, each the open end of some branch.
 * An exit only passes its paths to its target. When code must be written for the set, it goes
 * - after the brackets that hold the paths, if no other path leaves those brackets;
 * - or else into the branch itself, if there is one path;
 * - or else under a flag, which each of the paths sets;
 * - or, if calls have left the paths in different cases of the dispatcher, into a new case.
 */
import { obtain } from "../../../ir/obtain.ts";
import type { FaultKind } from "../../../ir/ops.ts";
import { union } from "../../../ir/range.ts";
import { CELL_MAX } from "../tape/cell.ts";
import {
  ITERATIONS,
  type Op,
  type Slot,
  type Spot,
  spot,
  type TestOptions,
  type Writer,
} from "../tape/code.ts";
import { type Content, type Contents, FILLED, isClean, isKnown, isSmall } from "./contents.ts";
import { enclosing, Region } from "./regions.ts";
import type { Storage } from "./storage.ts";
import { type Case, Switch } from "./switch.ts";

export interface Path {
  readonly region: Region;
  readonly contents: Contents;
}

export interface Split {
  readonly yes: Path[];
  readonly no: Path[];
}

/** How often a fault is estimated to happen. */
const COLD = 0.001;

export function inverse({ yes, no }: Split): Split {
  return { yes: no, no: yes };
}

export class Flow {
  paths: Path[];
  /** The cases of the dispatcher: the places that calls and returns make it necessary to jump to. */
  readonly states: Switch;
  /** The kinds of fault that the program can stop with. */
  readonly faults = new Map<FaultKind, Case>();
  readonly faultSwitch: Switch;
  /** The code being written runs with a case of the dispatcher already selected, as a leaf function does. */
  hasSelected = false;
  loopDepth = 0;
  private clock = 0;
  /** When each flag's brackets were last written. A new flag must not be one that its paths will pass. */
  private readonly flagTimes: number[] = [];

  constructor(
    private readonly writer: Writer,
    private readonly storage: Storage,
    private readonly blank: Contents,
    private readonly ops: Op[],
  ) {
    this.states = new Switch(storage.space);
    this.faultSwitch = new Switch(storage.space);
    this.paths = [{ region: new Region(undefined, 0, ops), contents: blank.copy() }];
  }

  /** Where to write. It joins the current paths. */
  get code(): Writer {
    this.join();
    return this.writer;
  }

  get contents(): Contents {
    return this.join().contents;
  }

  get reachable(): boolean {
    return this.paths.length > 0;
  }

  /** Returns the current paths, and leaves none. */
  leave(): Path[] {
    const { paths } = this;
    this.paths = [];
    return paths;
  }

  /** Continues from these paths, if there are any, and returns those that come out. */
  from(paths: Path[], write?: () => void): Path[] {
    const { weight } = this.writer;
    this.paths = paths;
    if (this.reachable) write?.();
    this.writer.weight = weight;
    return this.leave();
  }

  /** Splits these paths further. */
  splitFrom(paths: Path[], split: () => Split): Split {
    this.paths = paths;
    return this.reachable ? split() : { yes: [], no: [] };
  }

  branch({ yes, no }: Split, ifYes?: () => void, ifNo?: () => void): void {
    const first = this.from(yes, ifYes);
    this.paths = [...first, ...this.from(no, ifNo)];
  }

  /** Writes on each path separately, for code that is shorter than a join. It must not fork the flow. */
  everywhere(write: (w: Writer, contents: Contents) => void, paths = this.paths): void {
    for (const { region, contents } of paths) {
      this.writer.ops = region.ops;
      write(this.writer, contents);
    }
  }

  /** `yes` is where the cell is not 0. */
  fork(tested: Spot, options: TestOptions = {}): Split {
    const { region, contents } = this.join();
    const [nonzero, zero] = [new Region(region, ++this.clock), new Region(region, this.clock)];
    this.writer.addTest(tested, nonzero.ops, zero.ops, options);
    region.count(1);
    this.paths = [];
    return { yes: [{ region: nonzero, contents }], no: [{ region: zero, contents: contents.copy() }] };
  }

  /** The paths that are current after `body` go round again. `head` is what the live slots hold at each iteration. */
  loop(head: ReadonlyMap<Slot, Content>, body: () => void): void {
    const { writer } = this;
    const entry = this.join();
    const stale = this.conform(head, [entry]);
    const region = new Region(entry.region, ++this.clock);
    region.unfinished = true;
    this.paths = [{ region, contents: this.contentsOf(head) }];
    this.loopDepth++;
    const { weight } = writer;
    writer.weight *= ITERATIONS;
    body();
    writer.weight = weight * ITERATIONS;
    const again = this.leave();
    const leftovers = this.conform(head, again);
    const flag = spot(this.newFlag(region.time, entry.region, again));
    const opening = writer.capture(() => {
      writer.add(flag, -1);
      for (const [lane, holders] of leftovers) {
        const always = holders.length > 1 || stale.delete(lane);
        if (always) holders[0].contents.clear(writer, lane);
        else this.clearOn(holders, lane);
      }
    }, 1);
    this.everywhere((w) => w.add(flag, 1), again);
    writer.weight = weight;
    this.loopDepth--;
    for (const [lane, holders] of stale) this.clearOn(holders, lane);
    region.ops.unshift(...opening);
    region.unfinished = false;
    writer.ops = entry.region.ops;
    writer.add(flag, 1);
    writer.addLoop(flag, region.ops);
    entry.region.count(-again.length);
  }

  /** Makes the paths hold just what `head` says, and clean cells elsewhere. */
  arrange(head: ReadonlyMap<Slot, Content>, paths = this.paths): void {
    for (const [lane, holders] of this.conform(head, paths)) this.clearOn(holders, lane);
  }

  /** Ends the current paths by a jump to the case. */
  jump(target: Case): void {
    this.everywhere((w) => target.select(w), this.leave());
  }

  /** Ends the program. The paths fall out through every bracket, since nothing after them has its flag set. */
  halt(): void {
    this.everywhere((w) => this.hasSelected && w.clear(spot(this.states.selector)), this.leave());
  }

  /** Ends the program, with a note of the fault for the code at its very end to print. */
  fault(kind: FaultKind): void {
    const report = obtain(this.faults, kind, () => this.faultSwitch.add());
    const { weight } = this.writer;
    this.writer.weight = COLD;
    this.writer.doing("check", () => this.everywhere((w) => report.select(w)));
    this.halt();
    this.writer.weight = weight;
  }

  /** The path that begins a case, or other code that is put in its place later. */
  start(ops: Op[], head: ReadonlyMap<Slot, Content>): Path {
    return { region: new Region(undefined, ++this.clock, ops), contents: this.contentsOf(head) };
  }

  /** Makes sure that the current path is inside the dispatcher, rather than in the code before it. */
  enterDispatcher(): void {
    const { region, contents } = this.join();
    if (region.root.ops === this.ops) this.paths = [{ region: this.joinByJump(), contents }];
  }

  /** Joins those of the current paths that can be joined without a jump. */
  joinWithinCases(): void {
    const byRoot = new Map<Region, Path[]>();
    for (const path of this.leave()) obtain(byRoot, path.region.root, () => []).push(path);
    this.paths = [...byRoot.values()].map((paths) => {
      this.paths = paths;
      return this.join();
    });
  }

  join(): Path {
    const { paths } = this;
    if (this.writer.depth > 0) return paths[0];
    if (paths.length === 0) paths.push({ region: new Region(undefined, 0), contents: this.blank.copy() });
    const contents = paths.length > 1 ? this.mergeContents() : paths[0].contents;
    const region = paths.every((path) => path.region.root === paths[0].region.root)
      ? this.joinInPlace(paths)
      : this.joinByJump();
    this.paths = [{ region, contents }];
    this.writer.ops = region.ops;
    return this.paths[0];
  }

  private joinInPlace(paths: readonly Path[]): Region {
    const common = enclosing(paths.map((path) => path.region));
    const region = common.region.outermostFor(paths.length);
    (region ?? common.region).count(1 - paths.length);
    if (region) return region;
    const flag = this.newFlag(common.since, common.region, paths);
    this.everywhere((w) => w.add(spot(flag), 1));
    return this.guard(common.region, flag);
  }

  private joinByJump(): Region {
    const target = this.states.add();
    this.jump(target);
    return new Region(undefined, ++this.clock, target.ops);
  }

  private guard(parent: Region, flag: Slot): Region {
    const region = new Region(parent, ++this.clock);
    this.writer.ops = parent.ops;
    this.writer.addLoop(spot(flag), region.ops);
    this.writer.ops = region.ops;
    this.writer.add(spot(flag), -1);
    return region;
  }

  /** A flag for these paths to set, whose brackets will go at the end of `target`. */
  private newFlag(since: number, target: Region, paths: readonly Path[]): Slot {
    let index = 0;
    while (this.flagTimes[index] >= since || target.passing.has(this.storage.flag(index))) index++;
    // The guard that is about to be made gets this time, and its own flag's brackets lie outside it.
    this.flagTimes[index] = this.clock + 1;
    const flag = this.storage.flag(index);
    for (const { region } of paths) region.pass(flag, target);
    return flag;
  }

  private contentsOf(head: ReadonlyMap<Slot, Content>): Contents {
    const contents = this.blank.copy();
    for (const [slot, content] of head) contents.set(slot, content);
    return contents;
  }

  /** As `arrange`, but it leaves the lanes, which take many bytes to clear, and says which paths hold each. */
  private conform(head: ReadonlyMap<Slot, Content>, paths: Path[]): Map<Slot, Path[]> {
    const lanes = new Map<Slot, Path[]>();
    for (const path of paths) {
      const { contents, region } = path;
      this.writer.ops = region.ops;
      for (const slot of new Set([...contents.slots(), ...head.keys()])) {
        const wanted = head.get(slot);
        if (slot.kind === "lane") {
          if (!wanted) lanes.set(slot, [...(lanes.get(slot) ?? []), path]);
        } else if (wanted) contents.setOffset(this.writer, slot, wanted.offset);
        else contents.clear(this.writer, slot);
      }
    }
    return lanes;
  }

  private clearOn(paths: Path[], slot: Slot): void {
    const { ops } = this.writer;
    this.everywhere((w, contents) => contents.clear(w, slot), paths);
    this.writer.ops = ops;
  }

  private mergeContents(): Contents {
    const merged = this.blank.copy();
    for (const slot of new Set(this.paths.flatMap((path) => path.contents.slots()))) {
      if (slot.kind === "lane") merged.set(slot, FILLED);
      else merged.set(slot, this.storage.isBusy(slot) ? this.mergeValues(slot) : this.mergeLeftovers(slot));
    }
    return merged;
  }

  /** Chooses the offset that takes the fewest commands. A path that knows the value is assumed to be the rarer. */
  private mergeValues(slot: Slot): Content {
    const all = this.paths.map((path) => path.contents.get(slot));
    const range = all.reduce(union, all[0]);
    const cost = (offset: number): number =>
      all.reduce((sum, each) => sum + Math.abs(each.offset - offset) * (isKnown(each) ? 1 : 2), 0);
    const offsets = [...new Set(all.map((each) => each.offset))];
    const cheapest = offsets.reduce((best, each) => (cost(each) < cost(best) ? each : best));
    const offset = (isSmall(range) || slot.lookahead) && offsets.length > 1 ? range.min : cheapest;
    this.everywhere((w, contents) => contents.setOffset(w, slot, offset));
    return { min: range.min, max: range.max, offset };
  }

  /** A dead value is cleared on the path that knows it best, unless it is cheap to clear at any time. */
  private mergeLeftovers(slot: Slot): Content {
    const holders = this.paths.filter((path) => !isClean(path.contents.get(slot)));
    let max = 0;
    for (const path of holders) {
      const content = path.contents.get(slot);
      const least = content.min - content.offset;
      const most = least + content.max - content.min;
      if (least < 0 || most > CELL_MAX || (this.loopDepth > 0 && holders.length === 1))
        this.clearOn([path], slot);
      else max = Math.max(max, most);
    }
    return { min: 0, max, offset: 0 };
  }
}
