import { Kind, type Op } from "./op.ts";

/**
 * Cells, as offsets from the pointer. The tape grows to the right, so `greatest` may be too great at no cost.
 * But programs work hard by cell 0, so `least` leaves out inner loops, which may not run.
 */
export interface Reach {
  least: number;
  greatest: number;
}

export interface LoopShape {
  /** The index of the `Open` of the loop round this one. */
  readonly parent: number | undefined;
  /** How far one turn moves the pointer, if that is always the same. */
  moved: number | undefined;
  /** What a turn can touch before the pointer goes where only a run can tell. */
  readonly reach: Reach;
  /** How deep its loops nest, itself included. */
  height: number;
  /** Its body ends on a cell that is sure to be 0, so it is only an `if`. */
  once: boolean;
  /** A loop inside it may turn more than once. */
  holdsLoops: boolean;
}

/** The shape of every loop, by the index of its `Open`. */
export function loopShapes(ops: readonly Op[]): Map<number, LoopShape> {
  const shapes = new Map<number, LoopShape>();
  const fresh = (parent?: number): LoopShape => ({
    parent,
    moved: 0,
    reach: { least: 0, greatest: 0 },
    height: 1,
    once: false,
    holdsLoops: false,
  });
  const program = fresh();
  let open: number | undefined;
  let shape = program;
  for (let index = 0; index < ops.length; index++) {
    const op = ops[index];
    if (op.kind === Kind.Enter && shape.moved !== undefined) {
      widen(shape.reach, { least: op.least, greatest: op.value }, shape.moved);
    }
    if (op.kind === Kind.Scan) shape.moved = undefined;
    if (op.kind !== Kind.Open && op.kind !== Kind.Close) continue;
    if (shape.moved !== undefined) shape.moved += op.offset;
    if (op.kind === Kind.Open) {
      shape = fresh(open);
      open = index;
      shapes.set(open, shape);
      continue;
    }
    const inner = shape;
    open = inner.parent;
    shape = shapes.get(open ?? -1) ?? program;
    shape.height = Math.max(shape.height, inner.height + 1);
    inner.once = endsOnZero(ops, index);
    shape.holdsLoops ||= inner.holdsLoops || !inner.once;
    if (inner.moved !== 0) shape.moved = undefined;
    if (shape.moved !== undefined) widen(shape.reach, { ...inner.reach, least: 0 }, shape.moved);
  }
  return shapes;
}

/** Whether the cell of this `Close` was last cleared by a `Count`, or was found to be 0 by the loop before it. */
function endsOnZero(ops: readonly Op[], close: number): boolean {
  const { offset } = ops[close];
  let index = close - 1;
  for (; ops[index].kind !== Kind.Enter; index--) {
    if (ops[index].offset === offset) return ops[index].kind === Kind.Count;
  }
  return offset === 0 && ops[index - 1].kind !== Kind.Open;
}

/** What can be touched from this `Enter` on, through loops that end where they began. */
export function reachFrom(ops: readonly Op[], shapes: ReadonlyMap<number, LoopShape>, enter: number): Reach {
  const reach = { least: 0, greatest: 0 };
  let moved = 0;
  for (let index = enter; ; index++) {
    const op = ops[index];
    if (op.kind === Kind.Enter) widen(reach, { least: op.least, greatest: op.value }, moved);
    if (op.kind < Kind.Open) continue;
    const shape = shapes.get(index);
    if (shape?.moved !== 0) return reach;
    moved += op.offset;
    widen(reach, { ...shape.reach, least: 0 }, moved);
    index = op.value;
  }
}

function widen(reach: Reach, other: Reach, shift: number): void {
  reach.least = Math.min(reach.least, other.least + shift);
  reach.greatest = Math.max(reach.greatest, other.greatest + shift);
}
