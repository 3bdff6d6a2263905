/**
 * Which pairs a run reaches: those whose construct ran more than once with an effect on the output. A visit
 * has an effect if it is in the backward slice of a `print`, by data or by control. A variable counts as one
 * value, so a store has an effect if any part of its array is later printed.
 */
import type { CheckedProgram } from "../../../../frontend/check/tree.ts";
import { obtain } from "../../../../ir/obtain.ts";
import { checked } from "../tree/check.ts";
import { evaluateTree, type Node, type Observer } from "../tree/evaluate.ts";
import {
  BLOCKS,
  EXPRESSIONS,
  enclosing,
  isLoop,
  nameOfPair,
  nodeOf,
  OPERANDS,
  PAIRS,
  STATEMENTS,
  type Visit,
} from "./constructs.ts";

const MOST_STEPS = 30_000;
/** A node's later visits seldom stand in a context that these did not. */
const VISITS_TO_A_NODE = 12;
const CONTEXTS = Object.entries({ ...BLOCKS, ...OPERANDS });
const CONSTRUCTS = Object.entries({ ...STATEMENTS, ...EXPRESSIONS });

interface Event extends Visit {
  readonly parent?: Event;
  /** What has an effect if this has, besides its parent. */
  readonly causes: Event[];
}

const known = new WeakMap<object, string[]>();

/** The pairs that an Eso program reaches on its input. A program that breaks the front end reaches none. */
export function reachOf(drawn: { readonly program: Uint8Array; readonly input: Uint8Array }): string[] {
  if (known.has(drawn)) return known.get(drawn) as string[];
  let pairs: string[] = [];
  try {
    const program = checked(new TextDecoder().decode(drawn.program));
    if (program) pairs = pairsReached(program, drawn.input);
  } catch {
    // Its trial reports that.
  }
  known.set(drawn, pairs);
  return pairs;
}

/** Of a long run, only the start is followed. */
function pairsReached(program: CheckedProgram, input: Uint8Array): string[] {
  const tracer = new Tracer();
  evaluateTree(program, input, MOST_STEPS, tracer);
  const byNode = new Map<Node, Visit[]>();
  for (const event of tracer.slice()) {
    if (event.node.span.file.isLibrary) continue;
    const visits = obtain(byNode, event.node, () => []);
    if (visits.length < VISITS_TO_A_NODE) visits.push(event);
  }
  const contexts = new Map<Visit, string[]>();
  const contextsOf = (visit: Visit): string[] => obtain(contexts, visit, () => namesOf(CONTEXTS, visit));
  const pairsOf = (visit: Visit): string[] =>
    namesOf(CONSTRUCTS, visit).flatMap((construct) => {
      // An `else` is a block, and does not stand in itself.
      const round = enclosing(visit).slice(construct === "else" ? 1 : 0);
      return [...new Set(round.flatMap(contextsOf))].map((context) => nameOfPair(construct, context));
    });
  const repeated = [...byNode.values()]
    .filter((visits) => visits.length > 1)
    .flatMap((visits) => visits.flatMap(pairsOf).filter((pair, i, all) => all.indexOf(pair) < i));
  return [...new Set(repeated)].filter((pair) => PAIRS.has(pair));
}

function namesOf(tests: typeof CONTEXTS, visit: Visit): string[] {
  return tests.filter(([, test]) => test(visit)).map(([name]) => name);
}

class Tracer implements Observer {
  private current: Event | undefined;
  private readonly prints: Event[] = [];
  private readonly writers = new Map<object, Event>();

  enter(node: Node): void {
    const event: Event = { node, parent: this.current, causes: [] };
    if ("type" in node) this.current?.causes.push(event);
    this.current = event;
    if (nodeOf(event, "print")) this.prints.push(event);
    if (nodeOf(event, "break", "continue", "return")) targetOf(event)?.causes.push(event);
  }

  leave(): void {
    this.current = this.current?.parent;
  }

  read(storage: object): void {
    const writer = this.writers.get(storage);
    if (writer) this.current?.causes.push(writer);
  }

  write(storage: object, whole: boolean): void {
    if (!whole) this.read(storage);
    this.writers.set(storage, this.current as Event);
  }

  slice(): Set<Event> {
    const live = new Set(this.prints);
    for (const { parent, causes } of live) {
      if (parent) live.add(parent);
      for (const cause of causes) live.add(cause);
    }
    return live;
  }
}

/** A jump has an effect if the loop or the function that it acts on has. */
function targetOf(jump: Event): Event | undefined {
  const round = enclosing(jump) as Event[];
  const body = round.at(-1);
  return nodeOf(jump, "return") ? (body?.parent ?? body) : round.find(isLoop);
}
