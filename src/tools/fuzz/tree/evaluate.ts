/**
 * Runs the checked tree in the plainest way, copying wherever the language says so. The reference evaluator
 * runs what lowering made, so only this can show that desugaring or lowering is wrong.
 */
import { recordOf } from "../../../../frontend/check/build.ts";
import type {
  Block,
  CheckedProgram,
  Expr,
  ExprOf,
  Statement,
  StatementOf,
  Variable,
} from "../../../../frontend/check/tree.ts";
import { BOOL, CHAR, isScalar, STRING } from "../../../../frontend/check/types.ts";
import { EvaluatorInput } from "../../../../ir/evaluator-input.ts";
import { BINARY, type FaultKind, UNARY } from "../../../../ir/ops.ts";
import { holding, inside, type Place, Stop, stop, type Value, verified } from "./places.ts";

export type Node = Expr | Statement | Block;

/** Follows a run. Storage is a whole variable, a temporary or the input, told apart by identity. */
export interface Observer {
  enter(node: Node): void;
  leave(): void;
  read(storage: object): void;
  write(storage: object, whole: boolean): void;
}

export interface TreeRun {
  readonly output: Uint8Array;
  /** `limit` is too many steps or calls. `unknown` is a kind of node that this evaluator lacks. */
  readonly ending: "ok" | "limit" | "unknown" | FaultKind;
  readonly steps: number;
}

/** Calls take the host's stack. */
const MOST_CALLS = 400;

export function evaluateTree(
  program: CheckedProgram,
  input: Uint8Array,
  mostSteps: number,
  observer?: Observer,
): TreeRun {
  const machine = new Machine(input, mostSteps, observer);
  let ending: TreeRun["ending"] = "ok";
  try {
    machine.start(program);
  } catch (thrown) {
    if (!(thrown instanceof Stop || thrown instanceof RangeError)) throw thrown;
    ending = thrown instanceof Stop ? thrown.ending : "limit";
  }
  return { output: Uint8Array.from(machine.output), ending, steps: machine.steps };
}

type Jump = { readonly kind: "break" | "continue" | "return"; readonly value?: Value };

/** Carries a jump out of a block that stands inside an expression. */
class Escape {
  constructor(readonly jump: Jump) {}
}

const NOTHING: Value = 0;

class Machine {
  readonly output: number[] = [];
  steps = 0;
  /** The nodes that have been entered and not left. */
  private depth = 0;
  /** The locals of the calls that are waiting, which a closure may name. */
  private readonly callers: Map<Variable, Place>[] = [];
  private readonly input: EvaluatorInput;
  private readonly globals = new Map<Variable, Place>();
  private locals = this.globals;

  constructor(
    bytes: Uint8Array,
    private readonly mostSteps: number,
    private readonly observer?: Observer,
  ) {
    let taken = 0;
    this.input = new EvaluatorInput({
      peekByte: () => bytes[taken] ?? -1,
      readByte: () => bytes[taken++] ?? -1,
    });
  }

  start({ globals, main }: CheckedProgram): void {
    for (const { initializer } of globals) this.run(initializer.body);
    this.locals = new Map();
    this.run(main.body);
  }

  private spend(): void {
    if (++this.steps > this.mostSteps) stop("limit");
  }

  private enter(node: Node): void {
    this.spend();
    this.depth++;
    this.observer?.enter(node);
  }

  private leave<Result>(result: Result): Result {
    this.depth--;
    this.observer?.leave();
    return result;
  }

  private copied(value: Value): Value {
    if (typeof value === "number") return value;
    return value.map((item) => {
      this.spend();
      return this.copied(item);
    });
  }

  private load(place: Place): Value {
    this.observer?.read(place.storage);
    return place.get();
  }

  private store(place: Place, value: Value): void {
    place.set(value);
    this.observer?.write(place.storage, place.storage === place);
  }

  private fresh(value: Value): Place {
    const place = holding(value);
    this.observer?.write(place, true);
    return place;
  }

  /** The items of an array that is about to grow or shrink. */
  private changing(place: Place): Value[] {
    this.observer?.write(place.storage, false);
    return place.get() as Value[];
  }

  private place(expr: Expr): Place {
    if (expr.kind === "variable") {
      const { variable } = expr;
      const owner = this.locals.has(variable)
        ? this.locals
        : variable.role === "global"
          ? this.globals
          : this.callers.findLast((locals) => locals.has(variable));
      return owner?.get(variable) as Place;
    }
    if (expr.kind !== "field" && expr.kind !== "index") return holding(this.value(expr));
    this.enter(expr);
    if (expr.kind === "field") return this.leave(inside(this.place(expr.record), expr.field));
    return this.leave(inside(verified(this.place(expr.array)), this.number(expr.index)));
  }

  private number(expr: Expr): number {
    return this.value(expr) as number;
  }

  private value(expr: Expr): Value {
    if (expr.kind === "variable" || expr.kind === "index" || expr.kind === "field") {
      return this.copied(this.load(this.place(expr)));
    }
    this.enter(expr);
    return this.leave(this.computed(expr));
  }

  private values(exprs: readonly Expr[]): Value[] {
    return exprs.map((expr) => this.value(expr));
  }

  private computed(expr: Expr): Value {
    switch (expr.kind) {
      case "constant":
        return this.copied(expr.value as Value);
      case "unary":
        return outcome(UNARY[expr.op].apply(this.number(expr.operand)));
      case "binary": {
        const left = this.number(expr.left);
        if (expr.op === (left ? "or" : "and")) return left;
        return outcome(BINARY[expr.op].apply(left, this.number(expr.right)));
      }
      case "compare":
        return outcome(BINARY[expr.op].apply(order(this.value(expr.left), this.value(expr.right)), 0));
      case "join":
        return this.values(expr.items).flat();
      case "list":
        return this.values(expr.items);
      case "repeat": {
        const [item, length] = [this.value(expr.item), this.number(expr.count)];
        if (length < 0) stop("index");
        if (length > this.mostSteps) stop("limit");
        return this.copied(new Array(length).fill(item));
      }
      case "record": {
        const values = this.values(expr.items);
        return values.map((_, field) => values[expr.fields.indexOf(field)]);
      }
      case "variant":
        return this.computed(recordOf(expr));
      case "range": {
        const [start, end] = [this.number(expr.start), this.number(expr.end) + Number(expr.inclusive)];
        if (end - start > this.mostSteps) stop("limit");
        return this.copied(Array.from({ length: end - start }, (_, i) => start + i));
      }
      case "slice": {
        const array = verified(this.place(expr.array));
        const [start, given] = [this.number(expr.start), expr.end && this.number(expr.end)];
        const items = this.load(array) as Value[];
        const end = given ?? items.length;
        return start < 0 || start > end || end > items.length
          ? stop("index")
          : this.copied(items.slice(start, end));
      }
      case "block": {
        const jump = this.runAll(expr.statements);
        if (jump) throw new Escape(jump);
        return expr.value ? this.value(expr.value) : NOTHING;
      }
      case "choice": {
        const taken = expr.branches.find(({ condition }) => this.value(condition))?.value ?? expr.otherwise;
        return taken ? this.value(taken) : NOTHING;
      }
      case "call":
        return this.call(expr);
      case "print":
        return this.print(expr);
      case "read":
        return outcome(this.reading().read(expr.what) as number | FaultKind);
      case "read_line": {
        const [input, line] = [this.reading(), [] as number[]];
        for (let byte = input.lineChar(); byte !== 0; byte = input.lineChar()) line.push(byte);
        return line;
      }
      case "len":
        return (this.load(this.place(expr.array)) as Value[]).length;
      case "pop":
        return this.changing(this.place(expr.array)).pop() ?? stop("empty");
      case "push": {
        const [array, item] = [verified(this.place(expr.array)), this.value(expr.item)];
        this.changing(array).push(item);
        return NOTHING;
      }
      case "fault":
        return stop(expr.fault);
      default:
        return stop("unknown");
    }
  }

  private reading(): EvaluatorInput {
    this.observer?.write(this.input, false);
    return this.input;
  }

  private print({ items }: ExprOf<"print">): Value {
    for (const [i, value] of this.values(items).entries()) {
      const { type } = items[i];
      const isText = type === STRING || type === CHAR;
      const bytes = isText ? [value].flat() : Buffer.from(String(type === BOOL ? value === 1 : value));
      for (const byte of bytes) this.output.push(byte as number);
    }
    return NOTHING;
  }

  private call({ callee, items }: ExprOf<"call">): Value {
    const places = items.map((arg) =>
      isScalar(arg.type) ? holding(this.value(arg)) : verified(this.place(arg)),
    );
    const passed = places.map((place, i) =>
      items[i].kind === "variable" && !isScalar(items[i].type)
        ? place
        : this.fresh(this.copied(this.load(place))),
    );
    if (this.callers.push(this.locals) > MOST_CALLS) stop("limit");
    const given = passed.map(
      (place, i) => callee.functions && places[i].storage !== places[i] && this.copied(place.get()),
    );
    this.locals = new Map(callee.params.map((param, i) => [param, passed[i]]));
    const jump = this.run(callee.body);
    this.locals = this.callers.pop() ?? this.globals;
    for (const [i, place] of places.entries()) {
      // Near a closure, an argument that the function leaves alone is not written back.
      const before = given[i];
      if (place.storage === place || (before && order(before, passed[i].get()) === 0)) continue;
      this.store(place, this.load(passed[i]));
    }
    return jump?.value ?? NOTHING;
  }

  private run(block: Block): Jump | undefined {
    this.enter(block);
    return this.leave(this.runAll(block.statements));
  }

  private runAll(statements: readonly Statement[]): Jump | undefined {
    for (const statement of statements) {
      const jump = this.attempt(statement);
      if (jump) return jump;
    }
    return undefined;
  }

  private attempt(statement: Statement): Jump | undefined {
    const { depth } = this;
    try {
      this.enter(statement);
      return this.leave(this.step(statement));
    } catch (thrown) {
      if (!(thrown instanceof Escape)) throw thrown;
      while (this.depth > depth) this.leave(undefined);
      return thrown.jump;
    }
  }

  private step(statement: Statement): Jump | undefined {
    switch (statement.kind) {
      case "let":
        return void this.locals.set(statement.variable, this.fresh(this.value(statement.value)));
      case "assign":
        return void this.store(this.place(statement.target), this.value(statement.value));
      case "update":
        return void this.update(statement);
      case "evaluate":
        return void this.value(statement.value);
      case "if": {
        const taken = statement.branches.find(({ condition }) => this.value(condition));
        const body = taken?.body ?? statement.otherwise;
        return body && this.run(body);
      }
      case "while":
        return this.repeat(statement.body, () => this.value(statement.condition) === 1);
      case "count": {
        const [start, end] = [this.number(statement.start), this.number(statement.end)];
        return this.counted(statement, end + Number(statement.inclusive) - start, (turn) => start + turn);
      }
      case "each": {
        const array = this.place(statement.array);
        const { length } = this.load(array) as Value[];
        return this.counted(statement, length, (turn) => this.copied(this.load(inside(array, turn))));
      }
      case "block":
        return this.run(statement.body);
      case "return":
        return { kind: "return", value: statement.value && this.value(statement.value) };
      case "break":
      case "continue":
        return { kind: statement.kind };
      default:
        return stop("unknown");
    }
  }

  private update({ target, op, value }: StatementOf<"update">): void {
    const place = this.place(target);
    const [left, right] = [this.copied(this.load(place)), this.value(value)];
    if (typeof left !== "number") return this.store(place, left.concat(right));
    const result = outcome(BINARY[op].apply(left, right as number));
    this.store(place, target.type === CHAR ? outcome(UNARY.to_char.apply(result)) : result);
  }

  private counted(
    { variable, body }: StatementOf<"count" | "each">,
    turns: number,
    item: (turn: number) => Value,
  ): Jump | undefined {
    return this.repeat(body, (turn) => {
      if (turn < turns) this.locals.set(variable, this.fresh(item(turn)));
      return turn < turns;
    });
  }

  private repeat(body: Block, goesOn: (turn: number) => boolean): Jump | undefined {
    for (let turn = 0; goesOn(turn); turn++) {
      const jump = this.run(body);
      if (jump?.kind === "return") return jump;
      if (jump?.kind === "break") break;
    }
    return undefined;
  }
}

function order(a: Value, b: Value): number {
  if (typeof a === "number" || typeof b === "number") return Math.sign((a as number) - (b as number));
  const differences = a.slice(0, b.length).map((item, i) => order(item, b[i]));
  return differences.find((difference) => difference !== 0) ?? Math.sign(a.length - b.length);
}

function outcome(result: number | FaultKind): number {
  return typeof result === "number" ? result : stop(result);
}
