// The fast path. From a scene that is reached often, follow every path with the stage known, and write
// JavaScript for it. That code handles safe integers only, and leaves just before any step that it cannot
// take, for the plain machine to take it. It is made of fixed text and numbers, never of the play's words.

import type { Machine } from "./machine.ts";
import { placed } from "./performer.ts";
import type { Character, Expression, Speech } from "./play.ts";
import { follow, listenerOf, type Stage } from "./stage.ts";

const VISITS_BEFORE_COMPILING = 40;
/** The host does not optimise very long functions. */
const REGION_CHARACTERS = 24_000;
/** A play can be in very many states, so code stops being written at some point. */
const TOTAL_CHARACTERS = 16_000_000;

/** Runs from a block for at most `budget` steps, and says whether it ran off the end of its code. */
type Region = (block: number, budget: number) => boolean;

interface State {
  position: number;
  stage: Stage;
}

interface Entry {
  region: Region;
  block: number;
}

/** Compiled code is for stages of up to three characters, which make a small number with the position. */
function keyOf({ position, stage }: State): number | undefined {
  if (stage.length > 3) return undefined;
  let key = position;
  for (let at = 0; at < 3; at++) key = key * 256 + (at < stage.length ? stage[at] + 1 : 0);
  return key;
}

export function runCompiling(machine: Machine): void {
  const { session, play } = machine;
  const startsScene = play.operations.map(({ scene }, at) => scene.siblings.get(scene.numeral) === at);
  const visits = new Uint32Array(play.operations.length);
  const entries = new Map<number | undefined, Entry>();
  let room = TOTAL_CHARACTERS;
  let checkpoint = 0;
  try {
    while (machine.position < play.operations.length) {
      const { position, stage } = machine;
      const steps = session.steps;
      if (steps >= checkpoint) checkpoint = session.checkpoint(steps);
      if (visits[position] < VISITS_BEFORE_COMPILING) visits[position]++;
      else if (startsScene[position] || visits[position] > VISITS_BEFORE_COMPILING) {
        const key = keyOf(machine);
        if (key !== undefined && !entries.has(key) && room > 0) {
          room -= new RegionWriter(machine, startsScene).compile({ position, stage }, entries);
          session.checkTime();
        }
        const entry = entries.get(key);
        // Where a region was cut short is as good a place to start the next as a scene is.
        if (entry?.region(entry.block, checkpoint - steps))
          visits[machine.position] = VISITS_BEFORE_COMPILING + 1;
      }
      if (session.steps === steps) {
        machine.step();
        session.steps++;
      }
    }
  } catch (thrown) {
    throw placed(thrown, machine.offset());
  }
  machine.advance(0);
}

/**
 * In the code, `v` is the values, `s` and a number is a stack, `q` is the answer and `n` the steps left.
 * `e` is the index of the state before the step in hand, which is where the machine stands on leaving.
 */
class RegionWriter {
  private readonly blocks: State[] = [];
  private readonly blockByKey = new Map<number, number>();
  private readonly states: State[] = [];
  private readonly stacks = new Set<Character>();
  private code = "";

  constructor(
    private readonly machine: Machine,
    private readonly startsScene: readonly boolean[],
  ) {}

  /** Adds the region's blocks to `entries`, and gives the length of its code. */
  compile(start: State, entries: Map<number | undefined, Entry>): number {
    this.jump(start);
    const written: number[] = [];
    for (let block = 0; block < this.blocks.length; block++) {
      this.code += `case ${block}:`;
      if (this.code.length < REGION_CHARACTERS) {
        this.writeBlock(this.blocks[block]);
        written.push(block);
      } else {
        this.code += `${this.mark(this.blocks[block])}return true;`;
      }
    }
    const source = `
      const { ${Object.keys(this.machine.small).join()} } = small, v = m.values, session = m.session;
      ${[...this.stacks].map((who) => `const s${who} = m.stacks[${who}];`).join("")}
      return (b, budget) => {
        let n = budget | 0, q = m.answer, e = 0, x = 0, y = 0;
        try { for (;;) switch (b) { ${this.code} } } finally {
          session.steps += budget - n;
          m.answer = q;
          m.position = states[e].position;
          m.stage = states[e].stage;
        }
      };`;
    let region: Region;
    try {
      region = new Function("m", "small", "states", source)(this.machine, this.machine.small, this.states);
    } catch {
      // A page's security policy may forbid making code. The plain machine then runs everything.
      return Number.POSITIVE_INFINITY;
    }
    for (const block of written) {
      const key = keyOf(this.blocks[block]);
      if (!entries.has(key)) entries.set(key, { region, block });
    }
    return source.length;
  }

  private mark(state: State): string {
    return `e=${this.states.push(state) - 1};`;
  }

  private jump(state: State): string {
    const key = keyOf(state);
    if (key === undefined) return `${this.mark(state)}return false;`;
    if (!this.blockByKey.has(key)) this.blockByKey.set(key, this.blocks.push(state) - 1);
    return `b=${this.blockByKey.get(key)};continue;`;
  }

  private writeBlock(start: State): void {
    const { operations, cast } = this.machine.play;
    let { position, stage } = start;
    let body = "";
    for (; ; position++) {
      const state = { position, stage };
      const full = this.code.length + body.length > REGION_CHARACTERS;
      if (position > start.position && (this.startsScene[position] || full)) {
        body += this.jump(state);
        break;
      }
      body += this.mark(state);
      const operation = operations[position];
      let code: string | undefined;
      if (operation?.kind === "speech") {
        code = this.speech(operation, state, operation.scene.siblings);
      } else if (operation) {
        const after = follow(operation, stage, cast);
        if (typeof after !== "string") [stage, code] = [after, ""];
      }
      if (code === undefined || code.length > REGION_CHARACTERS) {
        body += "return false;";
        break;
      }
      body += `${code}n--;`;
      if (
        operation.kind === "speech" &&
        operation.sentence.kind === "goto" &&
        operation.condition === undefined
      ) {
        break;
      }
    }
    this.code += `if(n<${position - start.position + 1}){${this.mark(start)}return false}${body}`;
  }

  /** No code means that the step is the plain machine's. */
  private speech(speech: Speech, state: State, scenes: ReadonlyMap<string, number>): string | undefined {
    if (!state.stage.includes(speech.speaker)) return undefined;
    const code = this.sentence(speech, state, scenes);
    if (speech.condition === undefined) return code;
    return `if(${speech.condition ? "q" : "!q"}){${code ?? "return false"}}`;
  }

  private sentence(
    { speaker, sentence }: Speech,
    { position, stage }: State,
    scenes: ReadonlyMap<string, number>,
  ): string | undefined {
    const listener = listenerOf(speaker, stage);
    const load = (name: string, value: string): string =>
      `${name}=${value};if(${name}!==${name})return false;`;
    const value = (expression: Expression): string => this.expression(expression, listener);
    if (sentence.kind === "goto") {
      const target = scenes.get(sentence.scene);
      if (target === undefined || target === position) return undefined;
      return `n--;${this.jump({ position: target, stage })}`;
    }
    if (sentence.kind === "question") {
      return `${load("x", value(sentence.left))}${load("y", value(sentence.right))}q=x${sentence.comparison}y;`;
    }
    if (listener === undefined) return undefined;
    const [you, stack] = [`v[${listener}]`, `s${listener}`];
    switch (sentence.kind) {
      case "assign":
        return `${load("x", value(sentence.value))}${you}=x;`;
      case "remember":
        this.stacks.add(listener);
        return `${load("x", value(sentence.value))}${stack}.pushSmall(x);`;
      case "recall":
        this.stacks.add(listener);
        return `if(${stack}.size===0)return false;${load("x", `${stack}.cells[${stack}.size-1]`)}${stack}.size--;${you}=x;`;
      case "readCharacter":
        return `${you}=m.readCharacter();`;
      case "writeCharacter":
      case "writeNumber":
        return `${load("x", you)}m.${sentence.kind}(x);`;
      case "readNumber":
        return undefined;
    }
  }

  /** NaN stands for anything that is not a safe integer, an error too. */
  private expression(expression: Expression, listener: Character | undefined): string {
    switch (expression.kind) {
      case "constant":
        return typeof expression.value === "number" ? String(expression.value) : "NaN";
      case "listener":
        return listener === undefined ? "NaN" : `v[${listener}]`;
      case "character":
        return this.machine.play.cast.has(expression.character) ? `v[${expression.character}]` : "NaN";
      case "unary":
        return `${expression.operator}(${this.expression(expression.operand, listener)})`;
      case "binary": {
        const operands = [expression.left, expression.right].map((side) => this.expression(side, listener));
        return `${expression.operator}(${operands.join()})`;
      }
    }
  }
}
