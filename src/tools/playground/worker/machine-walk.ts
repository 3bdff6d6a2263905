/** An esolang's machine. If it runs a debug build, the evaluator follows it. */
import { FungeMachine } from "../../../../runtime/befunge98/funge.ts";
import type { Interpreter, Stepper } from "../../../../runtime/interpreter.ts";
import { type Ending, endingOf, openSession } from "../../../../runtime/run.ts";
import type { Session } from "../../../../runtime/session.ts";
import { findingFault } from "../../../api/run.ts";
import { lower } from "../../../api/source.ts";
import { Follower } from "../debug/follower.ts";
import type { Reporting } from "../debug/instrument.ts";
import type { Arrival } from "../debug/source-run.ts";
import type { Frame, Tasks } from "../protocol.ts";
import { runOptionsOf } from "./run.ts";
import { Printed, type Walk } from "./walk.ts";

/** The evaluator has this long to find the line of a fault. */
const SEARCH_SECONDS = 5;

type Subject = Parameters<Tasks["load"]>[0];

export class MachineWalk implements Walk {
  ending?: Ending;
  readonly lines?: readonly number[];
  private readonly session: Session;
  private readonly stepper: Stepper<unknown>;
  private readonly follower?: Follower;
  private readonly printed = new Printed();
  /** One instruction may print several marks, and each is a place to stop. */
  private readonly unread: IterableIterator<number>[] = [];
  /** The machine's own, which becomes the walk's once there is no more to stop at. */
  private machineEnding?: Ending;

  constructor(
    private readonly interpreter: Interpreter,
    private readonly subject: Subject,
    private readonly reporting?: Reporting,
  ) {
    const onOutput = (bytes: Uint8Array): void => void this.unread.push(bytes.values());
    const options = runOptionsOf(subject);
    // Marks are not the program's output, and none is kept.
    const limits = { ...options.limits, outputBytes: undefined };
    this.follower = reporting && new Follower(reporting, subject.input);
    this.lines = reporting?.lines;
    this.session = openSession(interpreter, subject.code, { ...options, limits, onOutput });
    this.stepper = interpreter.load(subject.code, this.session);
  }

  step(): Arrival | undefined {
    const before = this.ownLine();
    let arrival = this.read();
    if (!arrival && !this.machineEnding) {
      this.advance(1);
      const line = this.ownLine();
      arrival = this.read() ?? (line > 0 && line !== before ? { line } : undefined);
    }
    if (!arrival) this.ending = this.machineEnding;
    return arrival;
  }

  back(): Walk {
    const walk = new MachineWalk(this.interpreter, this.subject, this.reporting);
    if (this.session.steps > 1) walk.advance(this.session.steps - 1);
    while (walk.read());
    return walk;
  }

  async frame(): Promise<Frame> {
    const { session, stepper, follower } = this;
    const ending = this.ending && (await this.explained(this.ending));
    const running = follower ? (!follower.isLost && follower.run.stop?.line) || 0 : this.ownLine();
    return {
      steps: session.steps,
      offset: ending ? ending.error?.offset : stepper.offset(),
      line: ending && !ending.error ? 0 : (this.lineOfError(ending?.error) ?? running),
      view: stepper.view(),
      printed: this.printed.text,
      ending,
      values: this.values(),
      snapshot: follower?.isLost ? "lost" : follower?.run.inspect(),
    };
  }

  private advance(count: number): void {
    try {
      if (this.stepper.advance(count)) this.machineEnding = { verdict: "ok" };
    } catch (thrown) {
      this.machineEnding = endingOf(thrown, this.subject.code);
    }
    this.session.flush();
  }

  /** Takes the machine's output, up to a mark at which the source comes to a line. */
  private read(): Arrival | undefined {
    const { unread, follower, printed } = this;
    for (; unread.length > 0; unread.shift()) {
      for (const byte of unread[0]) {
        if (!follower || follower.take(byte)) printed.add(Uint8Array.of(byte));
        const arrival = follower?.run.takeArrival();
        if (arrival && !follower?.isLost) return arrival;
      }
    }
    return undefined;
  }

  /**
   * For a program that is its own source. Compiled code has no such line: the passes move it and share it, so an
   * instruction may come from a line that does not run.
   */
  private ownLine(): number {
    const { language, lines } = this.subject;
    return language === "eso" ? 0 : (lines[this.stepper.offset() ?? -1] ?? 0);
  }

  /** A fault has a line of Eso, and an error of the machine has one of the machine's program. */
  private lineOfError(error: Ending["error"]): number | undefined {
    return error?.offset === undefined || this.subject.language !== "eso" ? error?.line : undefined;
  }

  /** To the machine, a build that has printed its fault has simply finished. */
  private async explained(ending: Ending): Promise<Ending> {
    const { subject, interpreter } = this;
    if (subject.language !== "eso" || ending.error) return ending;
    const options = { ...runOptionsOf(subject, SEARCH_SECONDS), target: interpreter.language };
    const output = new TextEncoder().encode(this.printed.text);
    return findingFault(await lower(subject.source), options, async () => ({ ...ending, output }));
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
