/**
 * Makes one loop of a chain such as `items.filter(…).map(…).sum()`. By the language's rules each stage runs to its
 * end before the next begins, so stages are fused only where their effects show that the order cannot matter.
 */
import { obtain } from "../../ir/obtain.ts";
import { after, binary, constant, define, evaluation, held, tupleOf, when, zero } from "../check/build.ts";
import {
  type Block,
  type Expr,
  type ExprOf,
  isChain,
  type Routine,
  type Statement,
  type StatementOf,
  type Variable,
  variableOf,
} from "../check/tree.ts";
import { INT, isScalar, NONE } from "../check/types.ts";
import { isExpr, Rewriter, walk } from "../check/walk.ts";
import type { Span } from "../source.ts";
import { Effects, mayChange, mayInterleave, type ProgramEffects, variablesOf } from "./effects.ts";
import { fitsInto, Inlined, type Producer, producerOf, Renamer } from "./producers.ts";
import { loopOver, type Source, Sources, stageOf } from "./sources.ts";

/** The most statements from a `let` to the loop that it is fused with. */
const MOST_DISTANCE = 10;
/** The most producers that are fused into each other. */
const MOST_DEPTH = 8;

type Call = ExprOf<"call">;
type Consumer = (item: Expr) => Statement[];

/** `setup` runs first. Then `loop` gives the statements that hand each item to a consumer. */
interface Stream {
  readonly setup: Statement[];
  loop(span: Span, consume: Consumer): Statement[];
}

/** Fuses each routine once. A producer's turn comes before that of the loops which it is copied to. */
export class Fusion {
  private readonly bodies = new Map<Routine, Block>();
  private readonly producers = new Map<Routine, Producer | undefined>();
  private depth = 0;

  constructor(readonly effects: ProgramEffects) {}

  bodyOf(routine: Routine): Block {
    return obtain(this.bodies, routine, () => new Fuser(routine, this).block(routine.body));
  }

  producerCalledBy(expr: Expr): Producer | undefined {
    if (expr.kind !== "call" || expr.type.kind !== "array" || isScalar(expr.type.element)) return undefined;
    const { callee } = expr;
    if (callee.functions || this.depth === MOST_DEPTH) return undefined;
    const { effects, changes } = this.effects.summaryOf(callee);
    if (!effects.changesNothing || changes.includes(true)) return undefined;
    this.depth++;
    const producer = obtain(this.producers, callee, () => producerOf(callee, this.bodyOf(callee)));
    this.depth--;
    return producer;
  }
}

class Fuser extends Rewriter {
  /** The stream for each loop over a variable that is no longer built. */
  private readonly forwarded = new Map<Statement, Stream>();
  private readonly blocks = new Map<Block, Block>();
  private readonly effects: ProgramEffects;
  private mentions?: ReadonlyMap<Variable, number>;

  constructor(
    private readonly routine: Routine,
    private readonly fusion: Fusion,
  ) {
    super();
    this.effects = fusion.effects;
  }

  /** A loop's body may be fused early, to see how large it comes out. */
  override block(block: Block): Block {
    return obtain(this.blocks, block, () => super.block(block));
  }

  override statements(statements: readonly Statement[]): Statement[] {
    return statements.flatMap((node, i) => this.forward(statements, i) ?? this.statement(node));
  }

  override statement(node: Statement): Statement | Statement[] {
    const stream =
      node.kind === "each" &&
      (this.forwarded.get(node) ?? this.streamOf(node.array, () => this.effects.of([node.body]), node.body));
    if (!stream) return super.statement(node);
    const body = this.block(node.body).statements;
    return [...stream.setup, ...stream.loop(node.span, (item) => [define(node.variable, item), ...body])];
  }

  override expr(node: Expr): Expr {
    if (isChain(node)) return this.collected(node) ?? super.expr(node);
    if (node.kind === "call" && node.callee.isLibrary && node.callee.name === "slice") {
      // As a slice that is only read, it needs no copy.
      const [array, start, end] = node.items;
      return super.expr({ kind: "slice", array, start, end, type: node.type, span: node.span });
    }
    const endsChain =
      node.kind === "call" && node.callee.isLibrary && node.items.length > 0 && this.mayStream(node.items[0]);
    return (endsChain && (this.rangeTest(node) ?? this.consumed(node))) || super.expr(node);
  }

  /** In `let words = line.words(); …; for word in words { … }` the producer can wait for the loop. */
  private forward(statements: readonly Statement[], position: number): Statement[] | undefined {
    const node = statements[position];
    if (node.kind !== "let" || node.variable.role === "global" || !this.fusion.producerCalledBy(node.value))
      return undefined;
    const later = statements.slice(position + 1, position + MOST_DISTANCE);
    const loop = later.find(
      (other): other is StatementOf<"each"> =>
        other.kind === "each" && other.array.kind === "variable" && other.array.variable === node.variable,
    );
    this.mentions ??= mentionsIn(this.routine);
    if (!loop || this.mentions.get(node.variable) !== 1) return undefined;
    const effects = (): Effects => {
      const between = this.effects.of(later.slice(0, later.indexOf(loop)));
      const inside = this.effects.of([loop.body]);
      inside.exits ||= between.exits || between.continues;
      return inside.add(between);
    };
    const stream = this.produced(node.value, effects, loop.body);
    if (stream) this.forwarded.set(loop, { ...stream, setup: [] });
    return stream?.setup;
  }

  private mayStream(expr: Expr): boolean {
    return isChain(expr) || this.fusion.producerCalledBy(expr) !== undefined;
  }

  private produced(call: Expr, consumerEffects: () => Effects, body?: Block): Stream | undefined {
    const producer = this.fusion.producerCalledBy(call);
    if (call.kind !== "call" || !producer || !fitsInto(producer, body && this.block(body))) return undefined;
    const { effects } = this.effects.summaryOf(call.callee);
    // A variable is passed as it is once all the arguments are worked out.
    const isSteady = call.items.slice(1).every((item) => this.effects.of([item]).changesNothing);
    if (!isSteady || !mayInterleave(effects, consumerEffects(), this.routine)) return undefined;
    const inlined = new Inlined(producer, call.span);
    return {
      setup: inlined.setup(call.items.map((item) => this.expr(item))),
      loop: (span, consume) => inlined.loop(span, consume),
    };
  }

  /** Builds the one array at the end of the chain. */
  private collected(chain: Expr): Expr | undefined {
    const stream = this.streamOf(chain, () => new Effects());
    if (!stream) return undefined;
    const { span } = chain;
    const array = held(stream.setup, zero(chain.type, span), "items");
    const loop = stream.loop(span, (item) => [evaluation({ kind: "push", array, item, type: NONE, span })]);
    return after([...stream.setup, ...loop], array);
  }

  /** `(a..b).contains(x)` is two comparisons. */
  private rangeTest({ callee, items: [range, wanted], span }: Call): Expr | undefined {
    if (callee.name !== "contains" || range.kind !== "range" || !isScalar(wanted.type)) return undefined;
    const setup: Statement[] = [];
    const [start, end, value] = [range.start, range.end, wanted].map((each) => held(setup, this.expr(each)));
    return {
      ...after(
        setup,
        binary("and", binary("ge", value, start), binary(range.inclusive ? "le" : "lt", value, end)),
      ),
      span,
    };
  }

  /** A library function that only loops once over its array, as `sum` does, is copied with the chain for that loop. */
  private consumed(call: Call): Expr | undefined {
    const { callee, items } = call;
    const loop = soleLoopIn(callee);
    const others = items.slice(1);
    const effects = (): Effects => {
      const all = this.effects.of([{ ...call, items: [zero(items[0].type, call.span), ...others] }]);
      all.exits ||= this.effects.of(
        callee.body.statements.slice(0, callee.body.statements.indexOf(loop as Statement) + 1),
      ).exits;
      return all;
    };
    const stream = loop && this.streamOf(items[0], effects);
    if (!stream) return undefined;
    const copy = new Splicer(callee, loop, stream).copy();
    return after(stream.setup, {
      ...call,
      callee: copy,
      items: others.map((item) => this.expr(item)),
      overlaps: [],
    });
  }

  /** Nothing, if no stage of the chain can be fused with what consumes it. */
  private streamOf(chain: Expr, consumerEffects: () => Effects, body?: Block): Stream | undefined {
    if (!isChain(chain)) return this.produced(chain, consumerEffects, body);
    const setup: Statement[] = [];
    const sources = new Sources(
      setup,
      (expr) => this.expr(expr),
      (expr) => this.effects.of([expr]).changesNothing,
    );
    const stages: Call[] = [];
    let later: Effects | undefined;
    let first = chain;
    while (first.kind === "call" && passesItemsOn(first)) {
      const [closure] = first.callee.functions ?? [];
      if (closure) {
        later ??= consumerEffects();
        if (!this.mayFuse(first, closure, later)) break;
        later.add(this.effects.summaryOf(closure).effects);
      }
      stages.push(first);
      first = first.items[0];
    }
    if (stages.length === 0 && !sources.isCountable(first)) return undefined;
    const start = this.produced(first, () => later ?? consumerEffects(), body) ?? counted(sources.of(first));
    const loop = (span: Span, consume: Consumer): Statement[] => {
      const counters: Statement[] = [];
      const turn = stages.reduce((next, stage) => feeding(stage, next, counters), consume);
      return [...counters, ...start.loop(span, turn)];
    };
    return { setup: [...setup, ...start.setup], loop };
  }

  private mayFuse(stage: Call, closure: Routine, later: Effects): boolean {
    const { effects, changes } = this.effects.summaryOf(closure);
    const array = variableOf(stage.items[0]);
    if (changes.includes(true) || (array && mayChange(effects, array, this.routine))) return false;
    return mayInterleave(effects, later, this.routine);
  }
}

function counted(source: Source): Stream {
  return { setup: [], loop: (span, consume) => [loopOver(source, span, consume)] };
}

/** How often each variable is named, in the routine and in its closures. */
function mentionsIn(routine: Routine): Map<Variable, number> {
  const mentions = new Map<Variable, number>();
  const routines = new Set([routine]);
  for (const { body } of routines) {
    walk(body, (node) => {
      if (!isExpr(node)) return;
      if (node.kind === "variable") mentions.set(node.variable, (mentions.get(node.variable) ?? 0) + 1);
      if (node.kind === "call" && node.callee.functions) routines.add(node.callee);
    });
  }
  return mentions;
}

/** Whether the stage takes items one by one, rather than counting through its array. */
function passesItemsOn(call: Call): boolean {
  const stage = stageOf(call);
  if (stage !== "enumerate") return stage === "map" || stage === "filter";
  const [items] = call.items;
  return items.kind === "call" && (stageOf(items) === "step_by" || passesItemsOn(items));
}

/** The consumer that runs the stage on an item, and hands what comes of it to `next`. */
function feeding({ callee, type, span }: Call, next: Consumer, counters: Statement[]): Consumer {
  const [closure] = callee.functions ?? [];
  const applied = (item: Expr): Expr => ({
    kind: "call",
    callee: closure,
    items: [item],
    type: closure.result,
    span,
  });
  if (callee.name === "map") return (item) => next(applied(item));
  const counter = closure ? undefined : held(counters, constant(0, INT, span), "count");
  return (given) => {
    const statements: Statement[] = [];
    const item = given.kind === "variable" ? given : held(statements, given, "item");
    if (!counter) return [...statements, when(applied(item), next(item))];
    const position = held(statements, counter, "position");
    statements.push({
      kind: "update",
      target: counter,
      op: "add",
      value: constant(1, INT, span),
      mark: span,
      isSafe: true,
      span,
    });
    return [
      ...statements,
      ...next(tupleOf([position, item], type.kind === "array" ? type.element : type, span)),
    ];
  };
}

function soleLoopIn({ params: [array], body }: Routine): StatementOf<"each"> | undefined {
  const isArray = (expr: Expr): boolean => expr.kind === "variable" && expr.variable === array;
  let mentions = 0;
  walk(body, (node) => {
    if (isExpr(node) && isArray(node)) mentions++;
  });
  const loop = body.statements.find((statement) => statement.kind === "each" && isArray(statement.array));
  return mentions === 1 ? (loop as StatementOf<"each"> | undefined) : undefined;
}

/** Copies a routine, with variables of its own, and with a stream in place of its first parameter. */
class Splicer extends Renamer {
  constructor(
    private readonly routine: Routine,
    private readonly loop: StatementOf<"each">,
    private readonly stream: Stream,
  ) {
    super(variablesOf(routine));
  }

  copy(): Routine {
    const { params, body, functions = [] } = this.routine;
    return {
      ...this.routine,
      isLibrary: false,
      functions,
      params: params.slice(1).map((param) => this.variable(param)),
      body: this.block(body),
    };
  }

  override statement(node: Statement): Statement | Statement[] {
    if (node !== this.loop) return super.statement(node);
    const body = this.statements(node.body.statements);
    return this.stream.loop(node.span, (item) => [define(this.variable(node.variable), item), ...body]);
  }
}
