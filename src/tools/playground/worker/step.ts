/** Moves a machine a little at a time. */
import { FungeMachine } from "../../../../runtime/befunge98/funge.ts";
import type { Interpreter, Stepper } from "../../../../runtime/interpreter.ts";
import { type Ending, endingOf, openSession } from "../../../../runtime/run.ts";
import type { Session } from "../../../../runtime/session.ts";
import type { Language } from "../../../../runtime/types.ts";
import { loadInterpreter } from "../../../api/registry.ts";
import type { Frame, Tasks } from "../protocol.ts";

const FRAME_MILLISECONDS = 25;
/** The search for another line gives up after this long, as in a loop that is all on one. */
const LINE_MILLISECONDS = 1000;
const STEPS_BETWEEN_CLOCKS = 10_000;
const PRINTED_CHARACTERS = 2000;

type Subject = Parameters<Tasks["load"]>[0];

class Walk {
  readonly session: Session;
  private readonly stepper: Stepper<unknown>;
  private ending?: Ending;
  private printed = "";

  constructor(
    readonly interpreter: Interpreter,
    readonly subject: Subject,
  ) {
    const { code, dialect, input } = subject;
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    const onOutput = (bytes: Uint8Array): void => {
      this.printed = (this.printed + decoder.decode(bytes, { stream: true })).slice(-PRINTED_CHARACTERS);
    };
    this.session = openSession(interpreter, code, { dialect, input, onOutput });
    this.stepper = interpreter.load(code, this.session);
  }

  advance(count: number): void {
    if (this.ending) return;
    try {
      if (this.stepper.advance(count)) this.ending = { verdict: "ok" };
    } catch (thrown) {
      this.ending = endingOf(thrown, this.subject.code);
    }
  }

  advanceForOneFrame(count: number): void {
    const deadline = performance.now() + FRAME_MILLISECONDS;
    for (let left = count; left > 0 && !this.ending; left -= STEPS_BETWEEN_CLOCKS) {
      this.advance(Math.min(left, STEPS_BETWEEN_CLOCKS));
      if (performance.now() > deadline) return;
    }
  }

  advanceToAnotherLine(): void {
    const deadline = performance.now() + LINE_MILLISECONDS;
    const line = (): number => this.subject.lines[this.stepper.offset() ?? -1] ?? 0;
    const first = line();
    do this.advance(1);
    while (!this.ending && (line() <= 0 || line() === first) && performance.now() < deadline);
  }

  frame(): Frame {
    const { session, stepper, ending } = this;
    session.flush();
    const offset = ending ? ending.error?.offset : stepper.offset();
    const { printed } = this;
    return { steps: session.steps, offset, view: stepper.view(), printed, ending, values: this.values() };
  }

  /** Only in the standard dialect does one cell hold a whole variable. */
  private values(): Frame["values"] {
    const { stepper, subject } = this;
    if (!(stepper instanceof FungeMachine)) return undefined;
    return Object.fromEntries(
      Object.keys(subject.names).map((address) => {
        const [x, y] = address.split(",").map(Number);
        return [address, String(stepper.valueAt(x, y))];
      }),
    );
  }
}

let walk: Walk;

export const load: Tasks["load"] = async (subject) => {
  walk = new Walk(await loadInterpreter(subject.tab as Language), subject);
  return walk.frame();
};

export const move: Tasks["move"] = async (move) => {
  if (move === "line") {
    walk.advanceToAnotherLine();
  } else if (move === "back") {
    // Every run is the same, so the way back is from the start.
    const steps = walk.session.steps - 1;
    walk = new Walk(walk.interpreter, walk.subject);
    if (steps > 0) walk.advance(steps);
  } else {
    walk.advanceForOneFrame(move.steps);
  }
  return walk.frame();
};
