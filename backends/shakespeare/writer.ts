import type { Position } from "../../ir/program.ts";
import { RoutinePlace } from "../../ir/runtime-place.ts";
import { newBlock, reversePostorder, setJump } from "../graph/block.ts";
import { Loops } from "../graph/loops.ts";
import {
  type Block,
  newRole,
  type Role,
  type Routine,
  type Sentence,
  type Test,
  type Value,
} from "./script.ts";

type Build = () => void;

/** A test, or code that ends by going to one of two blocks. `chance` is how likely the first is. */
export type Condition = Test | ((yes: Block, no: Block, chance: number) => void);

const CHANCE_OF_REPEATING = 0.7;

/** Writes a script in order. Each line is placed `at`. */
export class Writer {
  /** The first block, to which nothing jumps. It takes what must be set up before the program starts. */
  readonly prologue: Block;
  block: Block;
  private readonly helpers = new Set<Routine>();

  constructor(public at: Position) {
    this.block = newBlock(at);
    this.prologue = newBlock(at);
    setJump(this.prologue, this.block);
  }

  say(sentence: Sentence): void {
    this.block.items.push({ ...sentence, at: this.at });
  }

  assign(role: Role, value: Value): void {
    this.say({ kind: "assign", role, value });
  }

  /** A new role that holds the value. */
  copy(value: Value): Role {
    const role = newRole();
    this.assign(role, value);
    return role;
  }

  remember(role: Role, value: Value): void {
    this.say({ kind: "remember", role, value });
  }

  recall(role: Role): void {
    this.say({ kind: "recall", role });
  }

  fresh(): Block {
    return newBlock(this.at);
  }

  finish(end: Block["end"], next = this.fresh()): void {
    this.block.end = end;
    this.block = next;
  }

  jump(to: Block, next?: Block): void {
    this.finish({ kind: "jump", to, at: this.at }, next);
  }

  branch(condition: Condition, yes: Block, no: Block, chance: number, next = yes): void {
    if (typeof condition === "function") condition(yes, no, chance);
    else this.finish({ kind: "branch", test: condition, yes, no, chance, at: this.at });
    this.block = next;
  }

  all(...conditions: Condition[]): Condition {
    return (yes, no, chance) => {
      for (const condition of conditions)
        this.branch(condition, this.fresh(), no, chance ** (1 / conditions.length));
      this.jump(yes);
    };
  }

  any(...conditions: Condition[]): Condition {
    return this.not(this.all(...conditions.map((condition) => this.not(condition))));
  }

  not(condition: Condition): Condition {
    return (yes, no, chance) => this.branch(condition, no, yes, 1 - chance);
  }

  if(condition: Condition, then: Build, otherwise?: Build): void {
    const [no, after] = [this.fresh(), this.fresh()];
    this.branch(condition, this.fresh(), no, 0.5);
    then();
    this.jump(after, no);
    otherwise?.();
    this.jump(after, after);
  }

  while(condition: Condition, body: Build): void {
    const [head, after] = [this.fresh(), this.fresh()];
    this.jump(head, head);
    this.branch(condition, this.fresh(), after, CHANCE_OF_REPEATING);
    body();
    this.jump(head, after);
  }

  call(routine: Routine): void {
    const to = this.fresh();
    this.finish({ kind: "call", callee: { routine }, to, at: this.at }, to);
  }

  /** Gives a function that writes a call. The routine itself is written once, at the first call. */
  routine(name: string, build: Build): Build {
    let routine: Routine | undefined;
    const place = new RoutinePlace(name);
    return () => {
      place.usedAt(this.at);
      if (!routine) {
        const { block, at } = this;
        this.at = place;
        this.block = this.fresh();
        routine = { name, recursive: false, entry: this.block };
        this.helpers.add(routine);
        build();
        this.finish({ kind: "return", from: { routine }, at: place }, block);
        this.at = at;
      }
      this.call(routine);
    };
  }

  /** Takes each entry with how often it is called, for all routines but those that `routine` made. */
  estimateFrequencies(entries: ReadonlyMap<Block, number>): void {
    const calls = new Map([...entries, ...[...this.helpers].map(({ entry }) => [entry, 0] as const)]);
    for (const [entry, count] of calls) {
      const blocks = reversePostorder(entry);
      new Loops(blocks).estimateFrequencies(count);
      for (const { end, frequency } of blocks) {
        if (end.kind !== "call" || !this.helpers.has(end.callee.routine)) continue;
        const { entry: callee } = end.callee.routine;
        calls.set(callee, (calls.get(callee) as number) + frequency);
      }
    }
  }
}
