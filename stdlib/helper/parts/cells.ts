/** Variables, adding, comparing, logic, and characters in and out. Every kit has this part. */
import { binary, negation, toExpr, unary } from "../../../ir/expr.ts";
import type { BinaryOp, Comparison, ReadKind } from "../../../ir/ops.ts";
import type { Expr } from "../../../ir/program.ts";
import type { Engine, Operation, Part } from "../engine.ts";
import { shown, traceLetters } from "../letters.ts";
import { cellOf, copy, type Place, sizeOf } from "../places.ts";
import { isPresent } from "../sequences.ts";
import { output, writeValue } from "../text.ts";
import { isScalar, isSequence, isText, kindOf, present, type ScalarType } from "../types.ts";
import { control } from "./control.ts";
import { flow } from "./flow.ts";

function variable(type: ScalarType): Operation {
  return (engine, first, label) => {
    if (type !== "char" && typeof first === "string" && /^\d$|^[A-Za-z_]\w*$/.test(first)) {
      const zero = type === "int" ? "0" : engine.spell("false", "False");
      engine.fail(
        `the first value comes first and the name second, as in \`p.${type}(${zero}, "name")\`. ` +
          "For a character, use `p.char(...)`",
      );
    }
    const name = engine.name(label);
    const isSpelt =
      type === "int" && engine.isItem(first) && kindOf(first.place.type) === "string" && !first.number;
    const value =
      first === undefined ? 0 : engine.convert(isSpelt ? engine.call("parseInt", [first]) : first, type);
    return engine.cell(type, "variable", (b, cell) => b.set(cell, value), name);
  };
}

function assign(engine: Engine, target: unknown, value: (type: ScalarType) => Expr): void {
  if (!engine.isItem(target) || !isScalar(target.place.type)) {
    engine.fail(`expected a variable, but got ${engine.describe(target)}`);
  }
  const { type } = target.place;
  if (target.role === "element") {
    engine.fail(
      `this is a copy of an element. Change the array with \`${engine.spell("a.set(i, x)", "a[i] = x")}\`, ` +
        `or make a variable with \`p.${type}(${engine.spell("a.get(i)", "a[i]")})\``,
    );
  }
  if (target.role === "counter") {
    engine.fail(`the loop on line ${target.at.line} sets this value. Copy it first, with \`p.${type}(x)\``);
  }
  const expr = value(type);
  engine.write((b) => b.set(cellOf(engine.use(target).place), expr));
  target.characters = undefined;
}

function step(op: BinaryOp): Operation {
  return (engine, target, amount = 1) =>
    assign(engine, target, (type) => {
      const moved = binary(op, engine.convert(target, "int"), engine.convert(amount, "int"));
      return type === "char" ? unary("to_char", moved) : moved;
    });
}

function arithmetic(op: BinaryOp): Operation {
  return (engine, left, right) => {
    const result = engine.result(
      "int",
      binary(op, engine.convert(left, "int"), engine.convert(right, "int")),
    );
    return traceLetters(engine, result, op, left, right);
  };
}

function comparison(op: Comparison): Operation {
  return (engine, left, right) => {
    const isTruth = engine.host !== "python" && engine.scalar(left).type === "bool";
    const type = (op === "eq" || op === "ne") && isTruth ? "bool" : "int";
    return engine.result("bool", binary(op, engine.convert(left, type), engine.convert(right, type)));
  };
}

function logic(op: "and" | "or"): Operation {
  return (engine, left, right) =>
    engine.result("bool", binary(op, engine.condition(left), engine.condition(right)));
}

function reader(what: ReadKind): Operation {
  return (engine) => engine.cell("char", "variable", (b, cell) => b.read(what, cell));
}

function print(engine: Engine, given: unknown, truths = ["false", "true"]): void {
  const value = shown(engine, given);
  if (value === "") return;
  if (typeof value === "string") return engine.write((b) => b.writeText(value));
  const place = engine.place(value);
  if (place.type !== "int") engine.write((b) => writeValue(b, output(b), place, truths));
  else if (engine.isItem(value)) engine.call("printInt", [value]);
  else engine.write((b) => b.writeText(`${value}`));
}

/** What Python's `if` makes of the value. */
function truth(place: Place): Expr {
  if ("expr" in place) return place.type === "bool" ? place.expr : binary("ne", place.expr, 0);
  if (!("parts" in place)) return binary("gt", sizeOf(place), 0);
  if (place.type.kind === "tuple") return toExpr(1);
  const rest = truth(place.parts[1]);
  return place.type.kind === "optional" ? binary("and", isPresent(place), rest) : rest;
}

export const cells: Part = {
  ...control,
  ...flow,
  int: variable("int"),
  char: variable("char"),
  bool: variable("bool"),
  set: (engine, target, value) => assign(engine, target, (type) => engine.convert(value, type)),
  inc: step("add"),
  dec: step("sub"),
  add: arithmetic("add"),
  sum: arithmetic("add"),
  sub: arithmetic("sub"),
  neg: (engine, value) => engine.result("int", unary("neg", engine.convert(value, "int"))),
  eq: comparison("eq"),
  ne: comparison("ne"),
  lt: comparison("lt"),
  le: comparison("le"),
  gt: comparison("gt"),
  ge: comparison("ge"),
  and: logic("and"),
  or: logic("or"),
  not: (engine, value) => engine.result("bool", negation(engine.condition(value))),
  asInt: (engine, value) => engine.result("int", engine.scalar(value).expr),
  asChar: (engine, value) => engine.result("char", engine.convert(value, "char")),
  readChar: reader("char"),
  peekChar: reader("peek"),
  readLineChar: reader("line_char"),
  print: (engine, ...values) => {
    for (const value of values) {
      const type = present(engine.typeOf(value));
      const isList = isSequence(type) && !isText(type);
      if (isList && type.of === "char") print(engine, engine.call("string", [value]));
      else if (isList || type === "never" || kindOf(type) === "tuple") {
        const join = engine.spell('p.print(a.join(" "))', "print(*a)");
        const hint = isList ? `. Write \`${join}\`, or print its elements in a \`p.each\` loop` : "";
        engine.fail(`cannot print ${engine.describe(value)}${hint}`);
      } else print(engine, value);
    }
  },
  /** As Python's own `print` writes it. */
  show: (engine, value) => print(engine, value, ["False", "True"]),
  truth(engine, value) {
    const place = engine.place(value);
    if (kindOf(place.type) === "mixed") engine.scalar(value);
    return engine.result("bool", truth(place));
  },
  definite(engine, value) {
    const place = engine.definite(value);
    return engine.compute("result", () => place);
  },
  /** A value of its own, which does not change when this one does. */
  copy(engine, value) {
    const place = engine.place(value);
    const made = engine.compute("variable", (b) => copy(b, place));
    if (engine.isItem(made) && engine.isItem(value)) {
      const { characters, isLetter, number } = value;
      Object.assign(made, { characters, isLetter, number });
    }
    return made;
  },
  printChar: (engine, value) => engine.write((b) => b.writeByte(engine.convert(value, "char"))),
};
