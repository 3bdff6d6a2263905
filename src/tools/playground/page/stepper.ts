/** Step, play and pause, with a picture of the machine. */
import { LANGUAGES, type Language } from "../../../../runtime/types.ts";
import { messageOf } from "../../../support/errors.ts";
import { grouped } from "../../../support/format.ts";
import type { Frame, Move, Product } from "../protocol.ts";
import { Background, Cancelled } from "./background.ts";
import { setBusy } from "./busy.ts";
import { nameOfLine } from "./costs.ts";
import { byId, element, fillSelect, onPress, setUsable } from "./dom.ts";
import { PICTURES } from "./machines/index.ts";
import { type Picture, visible } from "./machines/parts.ts";

const STEPS_A_SECOND = ["2", "10", "60", "500", "10000", "1000000"];
const USUAL_SPEED = "60";
/** After a wait, as in a hidden tab, play goes on from where it was. */
const LONGEST_FRAME_SECONDS = 0.1;

export class Stepper {
  private readonly background = new Background();
  private readonly speed = fillSelect(
    "speed",
    STEPS_A_SECOND,
    (steps) => `${grouped(Number(steps))} steps/s`,
  );
  private subject?: { product: Product; input: string; picture: Picture };
  private frame?: Frame;
  /** The play that is going on. */
  private playing?: object;
  /** Presses wait their turn, so that none is lost. */
  private queue: Promise<unknown> = Promise.resolve();

  /** `onFrame` gets the next instruction's byte, once the machine has moved. */
  constructor(private readonly onFrame: (offset: number | undefined) => void) {
    this.speed.value = USUAL_SPEED;
    const moves: Record<string, Move> = { step: { steps: 1 }, line: "line", back: "back" };
    for (const [id, move] of Object.entries(moves)) {
      onPress(id, () => {
        this.pause();
        return this.move(move);
      });
    }
    onPress("play", () => (this.playing ? this.pause() : this.play()));
    onPress("reset", () => this.subject && this.load(this.subject.product, this.subject.input));
    this.forget();
  }

  get loaded(): boolean {
    return this.subject !== undefined;
  }

  /** Ends any walk. Its picture stays, dimmed, until there is another. */
  forget(): void {
    this.subject = this.frame = undefined;
    this.background.cancel();
    this.pause();
    this.onFrame(undefined);
    byId("position").textContent = byId("printed").textContent = "";
    byId("machine-pane").dataset.state = "stale";
  }

  clear(note = ""): void {
    this.forget();
    byId("picture").replaceChildren(element("p", { className: "hint" }, note));
    byId("machine-pane").dataset.state = "empty";
  }

  load(product: Product, input: string): void {
    const { tab, dialect, code, lines, names } = product;
    if (!LANGUAGES.includes(tab as Language)) {
      this.clear();
      return;
    }
    this.forget();
    this.subject = { product, input, picture: PICTURES[tab as Language](names) };
    void this.show(() => this.background.call("load", { tab, dialect, code, lines, names, input }));
  }

  pause(): void {
    this.playing = undefined;
    this.showButtons();
  }

  private async play(): Promise<void> {
    if (this.frame?.ending && this.subject) this.load(this.subject.product, this.subject.input);
    const turn = {};
    this.playing = turn;
    this.showButtons();
    let due = 1;
    for (let before = performance.now(); this.playing === turn; ) {
      if (due >= 1) await this.move({ steps: Math.floor(due) });
      await new Promise(requestAnimationFrame);
      const now = performance.now();
      due = (due % 1) + Math.min((now - before) / 1000, LONGEST_FRAME_SECONDS) * Number(this.speed.value);
      before = now;
    }
  }

  private move(move: Move): Promise<unknown> {
    return this.show(() => this.background.call("move", move));
  }

  private show(next: () => Promise<Frame>): Promise<unknown> {
    const { subject } = this;
    this.queue = this.queue.then(async () => {
      try {
        const frame = subject && subject === this.subject ? await next() : undefined;
        if (subject && frame && subject === this.subject) this.draw(subject, frame);
      } catch (thrown) {
        if (!(thrown instanceof Cancelled)) this.clear(messageOf(thrown));
      }
    });
    return this.queue;
  }

  private draw({ product, picture }: NonNullable<Stepper["subject"]>, frame: Frame): void {
    const { steps, offset, ending, printed } = frame;
    if (!this.frame) byId("picture").replaceChildren(picture.element);
    this.frame = frame;
    picture.draw(frame);
    const place = nameOfLine(product, product.lines[offset ?? -1] ?? 0);
    const outcome = ending && (ending.error?.message ?? "finished");
    byId("position").textContent = [`Step ${grouped(steps)}`, place, outcome].filter(Boolean).join(" · ");
    byId("machine-pane").dataset.state = ending?.error ? "failed" : "ok";
    const strip = byId("printed");
    strip.textContent = visible(printed);
    strip.scrollLeft = strip.scrollWidth;
    if (ending) this.playing = undefined;
    this.showButtons();
    this.onFrame(steps > 0 ? offset : undefined);
  }

  private showButtons(): void {
    const { subject, frame, playing } = this;
    setBusy("playing", playing !== undefined);
    byId("play").textContent = playing ? "Pause" : "Play";
    for (const id of ["play", "reset"]) setUsable(id, subject !== undefined);
    for (const id of ["step", "line"]) setUsable(id, subject !== undefined && !frame?.ending);
    setUsable("back", (frame?.steps ?? 0) > 0);
  }
}
