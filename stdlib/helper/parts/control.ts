/** Branches and loops. Each opens a block, which the face closes when the script's own block ends. */
import { forEachRead, forEachWrite, type Variable } from "../../../ir/analysis/variables.ts";
import { binary, isConstant, negation, toExpr, unary } from "../../../ir/expr.ts";
import type { Body, Cell, Expr, Position, Statement } from "../../../ir/program.ts";
import { INT } from "../../../ir/range.ts";
import { functionsOf, walkBody } from "../../../ir/walk.ts";
import type { Engine, Part } from "../engine.ts";
import { scalar } from "../places.ts";
import type { Chain, Loop } from "../scope.ts";
import type { Bookmark } from "./flow.ts";
import { loopBody } from "./loop-body.ts";

/** Opens the block for `condition`. Its statement goes into `home`. */
function openBranch(engine: Engine, condition: Expr, home: Statement[], depth: number): void {
  const { scope, at } = engine;
  const finish = (yes: Body): void => {
    const otherwise: Statement[] = [];
    home.push({ kind: "if", condition, yes, no: otherwise, at });
    scope.chain = { otherwise, depth, statements: scope.statements.length, items: scope.items.length };
  };
  engine.open({ finish }, depth);
}

/** The `if` that ended last, provided that nothing but the making of values has been written since. */
function takeChain(engine: Engine, allowValues: boolean): Chain {
  const { scope } = engine;
  const { chain } = scope;
  const since = scope.statements.slice(chain?.statements);
  const made = scope.items.slice(chain?.items);
  const placeOf = ({ at }: { at: Position }): string => `${at.line}:${at.column}`;
  const lines = new Set(allowValues ? made.map(placeOf) : []);
  if (!chain || !since.every((statement) => lines.has(placeOf(statement)))) {
    engine.fail(
      `this branch must come straight after ${engine.spell("an `if`", "a `with p.if_(...):` block")}`,
    );
  }
  scope.chain = undefined;
  return chain;
}

/** Whether something in the loop can change its condition, or leave it. */
function canEnd({ unplaced }: Engine, loop: Loop, statements: Body): boolean {
  const tested = new Set<Variable>();
  const workedOut = new Set<Variable>();
  const changed = new Set<Variable>();
  let ends = false;
  walkBody(statements.slice(0, loop.conditionLength), (statement) => {
    ends ||= !["set", "if", "exit", "divmod", "block"].includes(statement.kind);
    forEachRead(statement, (variable) => workedOut.has(variable) || tested.add(variable));
    forEachWrite(statement, (variable) => (tested.has(variable) ? changed : workedOut).add(variable));
  });
  const body = statements.slice(loop.conditionLength);
  for (const func of functionsOf({ main: { name: "body", params: [], body } })) {
    walkBody(func.body, (statement) => {
      const leaves =
        statement.kind === "exit" && (statement.label === loop.end || unplaced.has(statement.label));
      ends ||= leaves || statement.kind === "halt";
      forEachWrite(statement, (variable) => changed.add(variable));
    });
  }
  return ends || [...tested].some((variable) => changed.has(variable));
}

function innermostLoop(engine: Engine, verb: string): Loop {
  return engine.scopes.findLast((scope) => scope.loop)?.loop ?? engine.fail(`there is no loop to ${verb}`);
}

export const control: Part = {
  close: (engine) => engine.close(),
  abandon: (engine) => void engine.abandon(),

  if(engine, condition) {
    openBranch(engine, engine.condition(condition), engine.scope.statements, engine.scope.depth + 1);
  },

  elseIf(engine, condition) {
    const expr = engine.condition(condition);
    const chain = takeChain(engine, true);
    // The script has worked the condition out already. That work belongs in the `else`.
    const { statements, items } = engine.scope;
    chain.otherwise.push(...statements.splice(chain.statements));
    openBranch(engine, expr, chain.otherwise, chain.depth + 1);
    for (const item of items.splice(chain.items)) {
      item.scope = engine.scope;
      engine.scope.items.push(item);
    }
  },

  else(engine) {
    const { otherwise, depth } = takeChain(engine, false);
    const finish = (body: Body): void => {
      for (const statement of body) otherwise.push(statement);
    };
    engine.open({ finish }, depth);
  },

  /** Opens the right side of an `and` or an `or` that is only worked out if it matters. */
  unlessSettled(engine, op, left) {
    const outcome = engine.result("bool", engine.condition(left));
    const { expr } = engine.scalar(outcome);
    const condition = op === "and" ? expr : negation(expr);
    engine.open({ finish: (yes) => engine.write((b) => b.add({ kind: "if", condition, yes, no: [] })) });
    return outcome;
  },

  settle(engine, outcome, right) {
    engine.condition(right);
    engine.call("set", [outcome, right]);
    if (engine.isItem(outcome)) outcome.used = engine.host === "python";
  },

  loop(engine) {
    const loop: Loop = { end: { name: "loop" }, conditionLength: 0 };
    const finish = (statements: Body): void => {
      if (loop.conditionLength > 0 && !canEnd(engine, loop, statements)) {
        engine.fail(
          "this loop can never end, since nothing in it changes its condition. " +
            "Change a variable with `x.set(...)`, not with `x = ...`, and make the comparison inside the " +
            engine.spell("function", "lambda"),
        );
      }
      const body = loopBody(loop, statements, engine.at);
      engine.write((b) => b.add({ kind: "loop", label: loop.end, body }));
    };
    engine.open({ loop, finish });
  },

  /** For a face that writes the test of a `while` itself, up to the bookmark. */
  requireEnd(engine, tested) {
    const loop = { ...innermostLoop(engine, "test"), conditionLength: (tested as Bookmark).statements };
    if (canEnd(engine, loop, engine.scope.statements)) return;
    engine.fail("this loop can never end, since nothing in it changes its condition", engine.scope.at);
  },

  /** Ends the condition of a `while`, which is all that its loop holds so far. */
  while(engine, condition) {
    const loop = innermostLoop(engine, "test");
    engine.write((b) => b.exitIf(negation(engine.condition(condition)), loop.end));
    loop.conditionLength = engine.scope.statements.length;
  },

  range(engine: Engine, from, to, by = 1) {
    const step = engine.convert(by, "int");
    if (isConstant(step, 0)) engine.fail("the step must be a number other than 0");
    const [first, bound] = [from, to].map((end) => engine.convert(end, "int"));
    const ofChars = [from, to].every((end) => engine.scalar(end).type === "char");
    const counter: Cell = { name: "counter", range: INT, global: false };
    const loop: Loop = { end: { name: "range" }, conditionLength: 0 };
    const finish = (statements: Body): void =>
      engine.write((b) => {
        const last = b.let("bound", bound);
        const stride = step.kind === "const" ? step : toExpr(b.let("step", step));
        const passes = (way: "gt" | "lt", test: "ge" | "le"): Expr =>
          binary("and", binary(way, stride, 0), binary(test, counter, last));
        const isDone =
          stride.kind === "const"
            ? binary(stride.value > 0 ? "ge" : "le", counter, last)
            : binary("or", passes("gt", "ge"), passes("lt", "le"));
        if (stride.kind !== "const") b.faultIf(binary("eq", stride, 0), "index");
        b.set(counter, first);
        const body = b.capture(() => {
          b.exitIf(isDone, loop.end);
          b.append(loopBody(loop, statements, b.at));
          b.set(counter, binary("add", counter, stride));
        });
        b.add({ kind: "loop", label: loop.end, body });
      });
    engine.open({ loop, finish });
    return ofChars
      ? engine.result("char", unary("to_char", counter), "counter")
      : engine.declare(scalar("int", counter), "counter");
  },

  break: (engine) => engine.write((b) => b.exit(innermostLoop(engine, "break out of").end)),

  continue(engine) {
    const loop = innermostLoop(engine, "continue");
    loop.next ??= { name: "next" };
    const { next } = loop;
    engine.write((b) => b.exit(next));
  },

  halt: (engine) => engine.write((b) => b.add({ kind: "halt" })),
};
