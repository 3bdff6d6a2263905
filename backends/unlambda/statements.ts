/**
 * IR statements as functions of the state. Each ends by applying what follows it, so a jump is a tail call,
 * and a call is an application that waits in the interpreter's own continuation.
 */
import { forEachRead } from "../../ir/analysis/variables.ts";
import { type ReadKind, readsNumber } from "../../ir/ops.ts";
import type { Body, Cell, Expr, Label, Statement, StatementOf } from "../../ir/program.ts";
import { choose, Expressions, isNatural } from "./expressions.ts";
import { Flows } from "./flow.ts";
import type { RoutineName } from "./routines/index.ts";
import type { Assignment, Scope } from "./scope.ts";
import { FRAME, holdsTruth, type Place, SHARED } from "./state.ts";
import {
  apply,
  code,
  type Definition,
  EXIT,
  FIRST,
  I,
  K,
  pair,
  READ,
  SECOND,
  STATE,
  type Term,
  textPrinter,
  use,
} from "./term.ts";
import { follow } from "./tree.ts";

/** A statement that sets one place, and does nothing else. */
type Setting = StatementOf<"set" | "store" | "push" | "clear">;

const LARGEST_BATCH = 16;

const READERS: Partial<Record<ReadKind, RoutineName>> = {
  peek: "peekChar",
  line_char: "readLineChar",
  valid_int: "readInt",
  exact_int: "readCheckedInt",
};

export function functionCode(scope: Scope): Term {
  return code(apply(new Statements(scope).body(scope.func.body, I), STATE));
}

class Statements {
  private readonly expressions: Expressions;
  private readonly flows: Flows;
  private readonly exits = new Map<Label, Term>();

  constructor(private readonly scope: Scope) {
    this.expressions = new Expressions(scope);
    this.flows = new Flows(scope.isMain);
  }

  body(body: Body, last: Term): Term {
    return this.batched(body).reduceRight((next, item) => {
      if (!Array.isArray(item)) return this.statement(item, next);
      const assignments = item.map((setting): Assignment => [targetOf(setting), this.valueOf(setting)]);
      return this.scope.assign(assignments, next, item[0].at);
    }, last);
  }

  /** Joins settings in a row where none reads or sets what an earlier one has set. */
  private batched(body: Body): (Statement | Setting[])[] {
    const { layout } = this.scope.unit;
    const items: (Statement | Setting[])[] = [];
    for (const statement of body) {
      if (!isSetting(statement)) {
        items.push(statement);
        continue;
      }
      const touched = new Set([layout.slotOf(targetOf(statement))]);
      forEachRead(statement, (variable) => touched.add(layout.slotOf(variable)));
      const last = items.at(-1);
      const batch = Array.isArray(last) && last.length < LARGEST_BATCH ? last : undefined;
      if (batch?.every((earlier) => !touched.has(layout.slotOf(targetOf(earlier))))) batch.push(statement);
      else items.push([statement]);
    }
    return items;
  }

  private valueOf(setting: Setting): Term {
    const { expressions, scope } = this;
    scope.at = setting.at;
    if (setting.kind === "set") return expressions.storedAs(setting.cell.range, setting.value);
    if (setting.kind === "clear") return scope.call("emptyArray");
    const operands = [expressions.copy(setting.value), scope.get(setting.array)];
    if (setting.kind === "push") return scope.call("push", ...operands);
    return scope.call("store", expressions.number(setting.index), ...operands);
  }

  private statement(statement: Statement, next: Term): Term {
    const { expressions, scope } = this;
    const { at } = statement;
    scope.at = at;
    const print = (printer: Term): Term => scope.step(apply(printer, STATE), next, at);
    const inTurn = (...assignments: Assignment[]): Term =>
      assignments.reduceRight((rest, assignment) => scope.assign([assignment], rest, at), next);
    switch (statement.kind) {
      case "divmod":
        return inTurn(
          ["division", expressions.division(statement.left, statement.right)],
          this.received(statement.quotient, apply(scope.get("division"), FIRST)),
          this.received(statement.remainder, apply(scope.get("division"), SECOND)),
        );
      case "pop": {
        const { array, cell } = statement;
        const shortened: Assignment = [array, scope.call("drop", scope.get(array))];
        return cell
          ? inTurn(shortened, this.received(cell, scope.call("dropped", scope.get(array))))
          : inTurn(shortened);
      }
      case "read":
      case "read_line":
        return inTurn(...this.read(statement));
      case "write_byte":
        return print(this.bytePrinter(statement.value));
      case "write_int":
        return print(
          scope.call(
            isNatural(statement.value) ? "writeNatural" : "writeInt",
            expressions.number(statement.value),
          ),
        );
      case "write_text":
        return statement.bytes.length > 0 ? print(textPrinter(statement.bytes)) : next;
      case "if":
      case "block":
      case "loop": {
        // What nothing jumps out of can give back its state, so that what follows need not be shared.
        const { continues, escapes } = this.flows.of(statement);
        if (escapes.size > 0 || !continues || next === I) return this.control(statement, next);
        return scope.step(apply(this.control(statement, I), STATE), next, at);
      }
      case "exit":
        return this.exits.get(statement.label) as Term;
      case "call":
        return this.call(statement, next);
      case "return":
        return this.return(statement);
      case "halt":
        return EXIT;
      case "fault":
        return scope.unit.routines.fault(statement.fault);
      default:
        throw new Error(`the Unlambda back end was given ${statement.kind}`);
    }
  }

  private control(statement: StatementOf<"if" | "block" | "loop">, next: Term): Term {
    const { scope } = this;
    if (statement.kind === "if") {
      const test = this.expressions.test(statement.condition);
      const chosen = choose(test, this.body(statement.yes, next), this.body(statement.no, next));
      return scope.step(apply(chosen, STATE), I, statement.at);
    }
    this.exits.set(statement.label, next);
    if (statement.kind === "block") return this.body(statement.body, next);
    const head: Definition = { kind: "code", body: I, at: statement.at };
    scope.loops++;
    head.body = code(apply(this.body(statement.body, use(head)), STATE));
    scope.loops--;
    return use(head);
  }

  private read(statement: StatementOf<"read" | "read_line">): Assignment[] {
    const { scope } = this;
    const { reading } = scope.unit.layout;
    const kept = (value: Term): Assignment =>
      statement.kind === "read" ? this.received(statement.cell, value) : [statement.array, value];
    const name = statement.kind === "read" ? (READERS[statement.what] ?? "readChar") : "readLine";
    if (reading.kind === "numbers") {
      const first = statement === reading.first ? apply(READ, I) : I;
      return [kept(scope.call(name === "readInt" ? "readCurrentInt" : "readCurrentCheckedInt", first))];
    }
    if (reading.kind === "bytes") return [kept(apply(scope.call(name, scope.call("freshReader", I)), FIRST))];
    const reader = scope.call(name, scope.get("reader"));
    const settled =
      statement.kind === "read" && readsNumber(statement.what) && !reading.onlyNumbers
        ? scope.call("takeSpace", reader)
        : reader;
    return [["reader", settled], kept(apply(scope.get("reader"), FIRST))];
  }

  private bytePrinter(value: Expr): Term {
    const { scope } = this;
    const { bytes } = scope.unit;
    if (value.kind === "const") return textPrinter([value.value]);
    const plain = scope.call(bytes.output === "ascii" && bytes.isHigh(value) ? "checkedPrinter" : "printer");
    const byte = this.expressions.copy(value);
    return bytes.isOpaque(value) ? scope.call("opaquePrinter", plain, byte) : apply(plain, byte);
  }

  /** The callee gets a new frame. The caller's own waits in its old state. */
  private call({ callee, args, cell, at }: StatementOf<"call">, next: Term): Term {
    const { scope } = this;
    const { layout, functions } = scope.unit;
    const live = layout.liveness.atEntry(callee);
    const values = callee.params.flatMap((param, index) =>
      live.has(param)
        ? [[layout.slotOf(param), this.expressions.storedAs(param.range, args[index])] as const]
        : [],
    );
    const entry = pair(follow(STATE, SHARED), layout.frameOf(callee).filled(new Map(values)));
    const outcome = apply(use(functions.get(callee) as Definition), entry);
    const keep = (to: Cell, value: Term): Term =>
      scope.assign([this.received(to, value, callee.result && holdsTruth(callee.result))], next, at);
    if (!layout.changesState(callee))
      return cell ? keep(cell, outcome) : scope.step(apply(K, STATE, outcome), next, at);
    const after = pair(follow(outcome, SHARED), follow(STATE, FRAME));
    return scope.step(after, cell ? keep(cell, scope.get("result")) : next, at);
  }

  private return({ value, at }: StatementOf<"return">): Term {
    const { scope } = this;
    const { func } = scope;
    if (scope.isMain) return EXIT;
    if (!value || !func.result) return I;
    const stored = this.expressions.storedAs(func.result, value);
    return scope.unit.layout.changesState(func)
      ? scope.assign([["result", stored]], I, at)
      : scope.step(stored, I, at);
  }

  private received(cell: Cell, value: Term, isTruth = false): Assignment {
    return [cell, this.expressions.converted(value, isTruth, holdsTruth(cell.range))];
  }
}

function isSetting(statement: Statement): statement is Setting {
  const { kind } = statement;
  return kind === "set" || kind === "store" || kind === "push" || kind === "clear";
}

function targetOf(setting: Setting): Place {
  return setting.kind === "set" ? setting.cell : setting.array;
}
