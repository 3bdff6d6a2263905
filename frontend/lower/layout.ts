/** The program's storage, and the copies of its functions. All copies of one function share its homes. */
import { toExpr } from "../../ir/expr.ts";
import { obtain } from "../../ir/obtain.ts";
import type { Body, Cell, Expr, Func } from "../../ir/program.ts";
import { NATURAL } from "../../ir/range.ts";
import type { Routine, Value, Variable } from "../check/tree.ts";
import { isCollection, isScalar, NONE, rangeOfType, type Type } from "../check/types.ts";
import { allocate, type Home, type Part, type Place, partsOf, viewOf } from "./storage.ts";
import { setConstant } from "./tables.ts";
import type { ProgramUsage } from "./usage.ts";
import type { Writer } from "./writer.ts";

/** Further copies of functions may add this much, and the program's own size again. */
const SPARE_SIZE = 1500;
/** A function up to this size that passes no array on is always copied: its copies cannot multiply. */
const SMALL_SIZE = 80;

/** What a copy of a function is made for. Of a `value`, and of a slice's bounds, only the kind counts. */
export interface Binding {
  /** One for each parameter; empty for a scalar. */
  readonly params: readonly Place[];
  readonly result: readonly Home[];
}

export interface Copy extends Binding {
  readonly routine: Routine;
  readonly func: Func;
}

/** They outlast one attempt at lowering, with what it found out about their rows. */
export class Homes {
  readonly variables = new Map<Variable, Home[]>();
  readonly slots = new Map<Variable | Routine, Home[]>();
  readonly constants = new Map<Value, Home[]>();
  readonly temporaries = new Map<Routine, Map<Type, Home[]>>();
}

export class Layout {
  /** Grows as calls are lowered. */
  readonly copies: Copy[] = [];
  /** Sets the constants, before anything else runs. */
  readonly prologue: Body[] = [];
  private readonly copiesByRoutine = new Map<Routine, Map<string, Copy>>();
  private readonly constantsSet = new Set<Value>();
  private budget: number;

  constructor(
    readonly w: Writer,
    readonly usage: ProgramUsage,
    private readonly homes: Homes,
  ) {
    this.budget = SPARE_SIZE + usage.size;
  }

  homesOf(variable: Variable, routine: Routine): Home[] {
    const owner = variable.role === "global" ? { global: variable } : { routine };
    return obtain(this.homes.variables, variable, () => allocate(variable.name, variable.type, owner));
  }

  paramSlot(routine: Routine, param: Variable): Home[] {
    return obtain(this.homes.slots, param, () => allocate(param.name, param.type, { routine, isSlot: true }));
  }

  resultSlot(routine: Routine): Home[] {
    return obtain(this.homes.slots, routine, () =>
      allocate(`${routine.name}_result`, routine.result, { routine }),
    );
  }

  temporary(routine: Routine, type: Type, index: number): Home {
    const pool = obtain(
      obtain(this.homes.temporaries, routine, () => new Map()),
      type,
      () => [],
    );
    pool[index] ??= allocate("temporary", type, { routine })[0];
    return pool[index];
  }

  constant(name: string, value: Value, type: Type): Home[] {
    const homes = obtain(this.homes.constants, value, () => allocate(name, type, {}));
    if (!this.constantsSet.has(value))
      this.prologue.push(this.w.capture(() => setConstant(this.w, homes, value, type)));
    this.constantsSet.add(value);
    return homes;
  }

  /** Whether there is a copy for the binding, or room for one. */
  affords(routine: Routine, binding: Binding): boolean {
    const copies = this.copiesByRoutine.get(routine);
    return !copies || copies.has(this.keyOf(binding)) || this.costOf(routine) <= Math.max(0, this.budget);
  }

  copyFor(routine: Routine, binding: Binding): Copy {
    const copies = obtain(this.copiesByRoutine, routine, () => new Map());
    return obtain(copies, this.keyOf(binding), () => {
      if (copies.size > 0) this.budget -= this.costOf(routine);
      const copy = this.makeCopy(routine, binding);
      this.copies.push(copy);
      return copy;
    });
  }

  private costOf(routine: Routine): number {
    const { size, calls } = this.usage.of(routine);
    const isSmall = size <= SMALL_SIZE && calls.every(({ callee }) => !takesArrays(callee));
    // Sharing would move the whole collection at every look-up. The library is shallow, so its copies cannot multiply.
    return isSmall || (routine.isLibrary && routine.params.some(({ type }) => isCollection(type))) ? 0 : size;
  }

  private keyOf({ params, result }: Binding): string {
    const keyOfPart = (part: Part): string => {
      if (part.kind === "value") return "value";
      return part.kind === "slice" ? `slice ${this.w.idOf(part.items)}` : String(this.w.idOf(part));
    };
    return [...params.flat(), ...result].map(keyOfPart).join();
  }

  /** Its IR parameters are the scalar ones, and then the values and bounds in the others. */
  private makeCopy(routine: Routine, binding: Binding): Copy {
    const scalars: Cell[] = [];
    const others: Cell[] = [];
    const params = routine.params.map((param, i): Place => {
      if (isScalar(param.type)) {
        const home = this.local(param);
        scalars.push(home.cell);
        return [home];
      }
      return partsOf(param.name, param.type).map(({ name, type }, j) => {
        const part = binding.params[i][j];
        const receive = (): Expr => {
          others.push(this.w.cell(name, isScalar(type) ? rangeOfType(type) : NATURAL));
          return toExpr(others[others.length - 1]);
        };
        return part.kind === "cell" ? part : viewOf(part, receive);
      });
    });
    const result = isScalar(routine.result) ? { result: rangeOfType(routine.result) } : {};
    const func = { name: routine.name, params: [...scalars, ...others], ...result, body: [] };
    return { routine, params, result: binding.result, func };
  }

  /** A scalar that belongs to one call. */
  local(
    { name, type }: Pick<Variable, "name" | "type">,
    cell = this.w.cell(name, rangeOfType(type)),
  ): Home & { kind: "cell" } {
    return { kind: "cell", name, type, cell, owner: {} };
  }
}

function takesArrays({ params, result }: Routine): boolean {
  return params.some(({ type }) => !isScalar(type)) || !(isScalar(result) || result === NONE);
}
