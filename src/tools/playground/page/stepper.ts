/** Step, play and pause, with the source's variables and a picture of the machine. */
import { LANGUAGES, type Language } from "../../../../runtime/types.ts";
import { messageOf } from "../../../support/errors.ts";
import { counted, grouped } from "../../../support/format.ts";
import type { Frame, Job, Move, Product } from "../protocol.ts";
import { Background, Cancelled } from "./background.ts";
import { setBusy } from "./busy.ts";
import { nameOfLine } from "./costs.ts";
import { byId, element, fillSelect, onPress, setUsable } from "./dom.ts";
import { PICTURES } from "./machines/index.ts";
import { type Picture, visible } from "./machines/parts.ts";
import { showVariables } from "./variables.ts";

const STEPS_A_SECOND = ["2", "10", "60", "500", "10000", "1000000"];
const USUAL_SPEED = "60";
/** After a wait, as in a hidden tab, play goes on from where it was. */
const LONGEST_FRAME_SECONDS = 0.1;

export interface StepperEvents {
  breakpoints(): readonly number[];
  /** Gets the running line or 0, and the next instruction's byte, once the machine has moved. */
  onFrame(line: number, offset: number | undefined): void;
  /** Gets the debug build when stepping turns to it, and nothing when that is over. */
  onBuild(build: Product | undefined): void;
}

/** One run, from its start. A debug build takes the product's place at the first move, so typing waits for none. */
interface Subject {
  readonly product: Product;
  readonly job: Job;
  isDebugging?: boolean;
  build?: Product;
  picture?: Picture;
}

export class Stepper {
  private readonly background = new Background();
  private readonly speed = fillSelect(
    "speed",
    STEPS_A_SECOND,
    (steps) => `${grouped(Number(steps))} steps/s`,
  );
  private readonly debugBox = byId<HTMLInputElement>("debug");
  private subject?: Subject;
  private frame?: Frame;
  /** The play that is going on. */
  private playing?: object;
  /** The worker is at a task that gives no frame until it is done. */
  private isRebuilding = false;
  /** Presses wait their turn, so that none is lost. */
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly events: StepperEvents) {
    this.speed.value = USUAL_SPEED;
    const atFullSpeed = (): number => Number.POSITIVE_INFINITY;
    const once = (move: Move | "back") => (): unknown => {
      this.pause();
      return this.move(move);
    };
    onPress("step", once({ steps: 1, until: [] }));
    onPress("back", once("back"));
    onPress("line", () => this.play(atFullSpeed, () => "any line"));
    onPress("continue", () => this.play(atFullSpeed));
    onPress("play", () => (this.playing ? this.pause() : this.play(() => Number(this.speed.value))));
    onPress("reset", () => this.reset());
    this.debugBox.onchange = () => this.reset();
    this.showButtons();
  }

  get loaded(): boolean {
    return this.subject !== undefined;
  }

  /** Ends any walk. Its picture stays, dimmed, until there is another. */
  forget(): void {
    if (this.subject?.build) this.events.onBuild(undefined);
    this.subject = this.frame = undefined;
    this.isRebuilding = false;
    this.background.cancel();
    this.pause();
    this.events.onFrame(0, undefined);
    byId("position").textContent = byId("printed").textContent = byId("debug-note").textContent = "";
    byId("machine-pane").dataset.state = "stale";
  }

  clear(note = ""): void {
    this.forget();
    showVariables(undefined);
    showNote(note);
    byId("machine-pane").dataset.state = "empty";
  }

  load(product: Product, job: Job): void {
    this.forget();
    const subject: Subject = { product, job };
    const { lines, names } = product;
    this.subject = subject;
    (this.debugBox.parentElement as HTMLElement).hidden = !product.isDebuggable || !hasMachine(product);
    byId("variables").hidden = !this.debugs(subject);
    showVariables(undefined);
    this.showButtons();
    if (hasMachine(product)) void this.show(() => this.background.call("load", { ...job, lines, names }));
    else {
      showNote("This tab has no machine to draw, so the reference evaluator is stepped.");
      byId("machine-pane").dataset.state = "ok";
    }
  }

  stop(): void {
    if (this.isRebuilding) this.reset();
    else this.pause();
  }

  private reset(): void {
    if (this.subject) this.load(this.subject.product, this.subject.job);
  }

  private pause(): void {
    this.playing = undefined;
    this.showButtons();
  }

  private debugs({ product }: Subject): boolean {
    return product.isDebuggable === true && (this.debugBox.checked || !hasMachine(product));
  }

  private async play(
    speed: () => number,
    until: () => Move["until"] = this.events.breakpoints,
  ): Promise<void> {
    if (this.frame?.ending) this.reset();
    const turn = {};
    this.playing = turn;
    this.showButtons();
    let due = Number.isFinite(speed()) ? 1 : speed();
    for (let before = performance.now(); this.playing === turn; ) {
      const frame = due >= 1 ? await this.move({ steps: Math.floor(due), until: until() }) : undefined;
      if (frame?.hasArrived && this.playing === turn) this.pause();
      await new Promise(requestAnimationFrame);
      const now = performance.now();
      if (Number.isFinite(due))
        due = (due % 1) + Math.min((now - before) / 1000, LONGEST_FRAME_SECONDS) * speed();
      before = now;
    }
  }

  private move(move: Move | "back"): Promise<Frame | undefined> {
    return this.show(async (subject) => {
      if (this.debugs(subject) && !subject.isDebugging) await this.rebuild(this.startDebugging(subject));
      const moved = this.background.call("move", move);
      return move === "back" ? this.rebuild(moved) : moved;
    });
  }

  private async rebuild<Result>(task: Promise<Result>): Promise<Result> {
    this.isRebuilding = true;
    this.showButtons();
    const result = await task;
    this.isRebuilding = false;
    return result;
  }

  private async startDebugging(subject: Subject): Promise<void> {
    byId("position").textContent = "Compiling…";
    const { build, refusal } = await this.background.call("debug", subject.job);
    Object.assign(subject, { isDebugging: true, build, picture: undefined });
    if (refusal) showNote(`There is no debug build, since ${refusal}. The reference evaluator is stepped.`);
    if (!build) return;
    this.events.onBuild(build);
    const size = counted(build.code.length, "byte");
    byId("debug-note").textContent = `This is the debug build, of ${size}. Reset shows the program again.`;
  }

  private show(next: (subject: Subject) => Promise<Frame>): Promise<Frame | undefined> {
    const { subject } = this;
    const shown = this.queue.then(async () => {
      try {
        const frame = subject && subject === this.subject ? await next(subject) : undefined;
        if (!subject || !frame || subject !== this.subject) return undefined;
        this.draw(subject, frame);
        return frame;
      } catch (thrown) {
        if (!(thrown instanceof Cancelled)) this.clear(messageOf(thrown));
        return undefined;
      }
    });
    this.queue = shown;
    return shown;
  }

  private draw(subject: Subject, frame: Frame): void {
    const { steps, offset, line, ending, printed } = frame;
    const product = subject.build ?? subject.product;
    this.frame = frame;
    if (frame.view && !subject.picture) {
      subject.picture = PICTURES[product.tab as Language](product.names);
      byId("picture").replaceChildren(subject.picture.element);
    }
    subject.picture?.draw(frame);
    showVariables(frame.snapshot);
    const origin = !subject.isDebugging && nameOfLine(product, product.lines[offset ?? -1] ?? 0);
    const place = line > 0 ? `line ${line}` : origin && `code from ${origin}`;
    const outcome = ending && (ending.error?.message ?? "finished");
    byId("position").textContent = [`Step ${grouped(steps)}`, place, outcome].filter(Boolean).join(" · ");
    byId("machine-pane").dataset.state = ending?.error ? "failed" : "ok";
    const strip = byId("printed");
    strip.textContent = visible(printed);
    strip.scrollLeft = strip.scrollWidth;
    if (ending) this.playing = undefined;
    this.showButtons();
    this.events.onFrame(steps > 0 ? line : 0, steps > 0 ? offset : undefined);
  }

  private showButtons(): void {
    const { subject, frame, playing, isRebuilding } = this;
    const moves = subject !== undefined && (hasMachine(subject.product) || this.debugs(subject));
    const knowsLines = moves && (subject.job.language !== "eso" || this.debugs(subject));
    setBusy("playing", playing !== undefined || isRebuilding);
    byId("play").textContent = playing ? "Pause" : "Play";
    for (const id of ["play", "reset"]) setUsable(id, moves);
    setUsable("step", moves && !frame?.ending);
    setUsable("line", knowsLines && !frame?.ending);
    setUsable("continue", knowsLines);
    setUsable("back", (frame?.steps ?? 0) > 0);
  }
}

function hasMachine({ tab }: Product): boolean {
  return LANGUAGES.includes(tab as Language);
}

function showNote(note: string): void {
  byId("picture").replaceChildren(element("p", { className: "hint" }, note));
}
