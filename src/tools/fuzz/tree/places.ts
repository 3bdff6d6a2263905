/** The tree evaluator's values, and the places that hold them. */
import type { FaultKind } from "../../../../ir/ops.ts";

/** A scalar, or the elements of an array, or the fields of a struct. */
export type Value = number | Value[];

export interface Place {
  /** The variable or temporary that this is, or is a part of. */
  readonly storage: object;
  get(): Value;
  set(value: Value): void;
}

export class Stop {
  constructor(readonly ending: FaultKind | "limit" | "unknown") {}
}

export function stop(ending: Stop["ending"]): never {
  throw new Stop(ending);
}

class Whole implements Place {
  readonly storage: object = this;

  constructor(private value: Value) {}

  get(): Value {
    return this.value;
  }

  set(value: Value): void {
    this.value = value;
  }
}

export function holding(value: Value): Place {
  return new Whole(value);
}

/** An element or a field. The index is checked at each use, since the container may have changed. */
export function inside(container: Place, index: number): Place {
  const get = (): Value => (container.get() as Value[])[index] ?? stop("index");
  return {
    storage: container.storage,
    get,
    set(value) {
      get();
      (container.get() as Value[])[index] = value;
    },
  };
}

/** Faults now if the place does not exist. */
export function verified(place: Place): Place {
  place.get();
  return place;
}
