/**
 * From a plan to rows. It follows the blocks in order, and keeps to one row for as long as the ranks of the
 * columns that it meets keep rising, or falling. So the rows never disagree about the order of two columns.
 */
import { type Exit, type Gate, type Node, OPEN } from "./nodes.ts";
import { Column, type Jump, type Row, Run, type Sketch, Stop, type StopKind, Wire } from "./parts.ts";
import { FORKED, JOINED, type Plan, RANKS, RETURNING, REVERSED, SHARING } from "./plan.ts";

const NONE = -1;
const FAR = 2 * RANKS;

export function sketch(nodes: readonly Node[], plan: Plan): Sketch {
  const sketcher = new Sketcher(nodes, plan);
  sketcher.connect();
  sketcher.follow();
  return sketcher;
}

class Sketcher implements Sketch {
  readonly rows: Row[] = [];
  readonly jumps: Jump[] = [];
  readonly wires: (Wire | undefined)[];
  steps = 0;

  /** By block: the exit that it runs straight into, and the one that its `|` goes up to. */
  private readonly straight: number[];
  private readonly upward: number[];

  // The stretch being followed: what the pointer has met in this row, in that order.
  private parts: Row = [];
  /** 1 for east, -1 for west, and 0 until the second stop settles it. */
  private direction = 1;
  private opening: Wire | undefined;
  private openingNode: Node;
  private firstRank = -FAR;
  private lastRank = -FAR;
  private mayShare = false;
  /** The ranks in use in the last row. */
  private rowLow = -FAR;
  private rowHigh = FAR;

  // What the pointer runs before the next stop.
  private node: Node;
  private nextOp = 0;
  private frequency = 0;

  constructor(
    private readonly nodes: readonly Node[],
    private readonly plan: Plan,
  ) {
    this.wires = nodes.map(() => undefined);
    this.straight = nodes.map(() => NONE);
    this.upward = nodes.map(() => NONE);
    this.node = nodes[0];
    this.openingNode = nodes[0];
  }

  /** Decides which edges need wires, and which wires share a column. */
  connect(): void {
    const { nodes, wires, straight } = this;
    const { order, flags, ranks } = this.plan;
    const places = nodes.map(() => 0);
    const firstJumps = nodes.map(() => NONE);
    const lastJumps = nodes.map(() => NONE);
    for (let place = 0; place < order.length; place++) {
      const { index, exits, kind } = nodes[order[place]];
      const next = place + 1 < order.length ? order[place + 1] : NONE;
      places[index] = place;
      for (let exit = 0; exit < exits.length; exit++) {
        const { to } = exits[exit];
        if (
          to === next &&
          flags[to] & JOINED &&
          kind !== "table" &&
          (kind !== "jump" || nodes[to].sources.length > 1)
        ) {
          straight[index] = exit;
          continue;
        }
        wires[to] ??= new Wire(new Column(ranks[to]));
        if (firstJumps[to] === NONE) firstJumps[to] = place;
        lastJumps[to] = place;
      }
    }
    for (const { index, exits, kind } of nodes) {
      if (kind === "branch") {
        if (straight[index] !== NONE || !(flags[index] & FORKED)) continue;
        const place = places[index];
        const up = places[exits[0].to] <= place ? 0 : 1;
        const above = exits[up].to;
        const below = exits[1 - up].to;
        if (places[above] > place || places[below] <= place) continue;
        if (lastJumps[above] !== place || firstJumps[below] !== place) continue;
        this.upward[index] = up;
      } else if (kind !== "table") continue;
      for (const exit of exits) this.wireOf(exits[0]).column.absorb(this.wireOf(exit).column);
    }
  }

  follow(): void {
    let isEntered = true;
    for (const index of this.plan.order) {
      const node = this.nodes[index];
      const wire = this.wires[index];
      if (wire) {
        this.steps += node.frequency;
        if (isEntered) wire.head = this.stop("head", wire, OPEN, this.approach(wire), node);
        else this.open(wire, node, (this.plan.flags[index] & SHARING) !== 0);
      }
      this.node = node;
      this.nextOp = 0;
      this.frequency = node.frequency;
      isEntered = this.straight[index] !== NONE;
      this.leave(node);
      if (!isEntered) this.close();
    }
  }

  private leave(node: Node): void {
    const { index, exits, kind } = node;
    const flags = this.plan.flags[index];
    const straight = this.straight[index];
    if (kind === "halt") {
      this.settle(flags & REVERSED ? -1 : 1);
      this.run(node.ops.length);
    } else if (kind === "table") this.table(node);
    else if (kind === "jump") {
      if (straight === NONE) this.jump(exits[0]);
    } else if (this.upward[index] !== NONE) this.fork(exits[this.upward[index]], exits);
    else {
      const other = straight === NONE ? (flags & REVERSED ? 0 : 1) : straight;
      this.branch(exits[1 - other]);
      this.frequency = exits[other].frequency;
      if (straight === NONE) this.jump(exits[other]);
    }
  }

  private jump(exit: Exit): void {
    const wire = this.wireOf(exit);
    this.send(this.stop("arrow", wire, OPEN, this.approach(wire)), exit);
  }

  private branch(exit: Exit): void {
    const wire = this.wireOf(exit);
    const westward = this.approach(wire);
    const gate = westward ? exit.west : exit.east;
    this.steps += gate.steps * this.frequency;
    this.send(this.stop("arrow", wire, gate, westward), exit);
  }

  private fork(up: Exit, exits: readonly Exit[]): void {
    const wire = this.wireOf(up);
    const stop = this.stop("fork", wire, up.fork, this.approach(wire));
    this.steps += up.fork.steps * this.frequency;
    for (const exit of exits) this.send(stop, exit);
  }

  private table({ exits, gate }: Node): void {
    const westward = this.approach(this.wireOf(exits[0]));
    const stop = this.stop("table", this.wireOf(exits[westward ? exits.length - 1 : 0]), gate, westward);
    for (const [place, exit] of exits.entries()) {
      this.wireOf(exit).offset = westward ? exits.length - 1 - place : place;
      this.send(stop, exit);
    }
  }

  private send(from: Stop, exit: Exit): void {
    this.steps += exit.frequency;
    this.jumps.push({ from, wire: this.wireOf(exit), frequency: exit.frequency });
  }

  /** Runs the rest of the code up to the wire, turning as needed. Says if it arrives heading west. */
  private approach(wire: Wire): boolean {
    const { rank } = wire.column;
    const { ops } = this.node;
    if (this.plan.flags[this.node.index] & RETURNING && this.nextOp < ops.length) {
      this.settle(1);
      this.turn(this.direction * (FAR - 1), rank);
    }
    this.settle(rank < this.lastRank ? -1 : 1);
    if ((rank - this.lastRank) * this.direction <= 0) this.turn(this.lastRank + this.direction, rank);
    this.run(ops.length);
    return this.direction < 0;
  }

  private turn(rank: number, nextRank: number): void {
    const { node, frequency } = this;
    const { cuts } = node;
    const share = Math.max(0, Math.min(1, this.plan.splits[node.index]));
    this.run(Math.max(this.nextOp, cuts[Math.round(share * (cuts.length - 1))]));
    const wire = new Wire(new Column(rank));
    this.jumps.push({ from: this.stop("arrow", wire, OPEN, this.direction < 0), wire, frequency });
    this.steps += 2 * frequency;
    this.close();
    this.open(wire, node, false);
    this.settle(nextRank < rank ? -1 : 1);
  }

  private open(wire: Wire, node: Node, mayShare: boolean): void {
    this.parts = [];
    this.direction = 0;
    this.opening = wire;
    this.openingNode = node;
    this.firstRank = wire.column.rank;
    this.lastRank = wire.column.rank;
    this.mayShare = mayShare;
  }

  private settle(direction: number): void {
    if (this.direction !== 0) return;
    this.direction = direction;
    const wire = this.opening as Wire;
    wire.head = this.stop("head", wire, OPEN, direction < 0, this.openingNode);
  }

  private run(to: number): void {
    this.parts.push(new Run(this.node, this.nextOp, to, this.direction < 0, this.frequency));
    this.nextOp = to;
  }

  private stop(kind: StopKind, wire: Wire, gate: Gate, westward: boolean, node = this.node): Stop {
    const stop = new Stop(kind, wire, gate, westward, node);
    wire.column.stops.push(stop);
    this.parts.push(stop);
    this.lastRank = wire.column.rank;
    return stop;
  }

  /** Makes the stretch a row, or part of the last one. */
  private close(): void {
    const { rows, parts: row, firstRank, lastRank } = this;
    if (this.direction < 0) row.reverse();
    const low = Math.min(firstRank, lastRank);
    const high = Math.max(firstRank, lastRank);
    const last = rows.length - 1;
    if (this.mayShare && (low > this.rowHigh || high < this.rowLow)) {
      rows[last] = low > this.rowHigh ? rows[last].concat(row) : row.concat(rows[last]);
      this.rowLow = Math.min(low, this.rowLow);
      this.rowHigh = Math.max(high, this.rowHigh);
    } else {
      rows.push(row);
      this.rowLow = low;
      this.rowHigh = high;
    }
    for (const part of row) if (part instanceof Stop) part.row = rows.length - 1;
  }

  private wireOf(exit: Exit): Wire {
    return this.wires[exit.to] as Wire;
  }
}
