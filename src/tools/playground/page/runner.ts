/** Runs the program, and shows its output and how it ended. */
import { standardKeymap } from "@codemirror/commands";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { messageOf } from "../../../support/errors.ts";
import { counted } from "../../../support/format.ts";
import type { Job, Product, Result } from "../protocol.ts";
import { Background, Cancelled } from "./background.ts";
import { setBusy } from "./busy.ts";
import { nameOfLine } from "./costs.ts";
import { byId } from "./dom.ts";
import { labelled } from "./marks.ts";
import { showUnseen } from "./unseen.ts";

/** A run that nobody asked for is given this long. */
const TRIAL_SECONDS = 2;
/** Output is gathered for this long, so that a flood of it cannot swamp the page. */
const GATHERING_MILLISECONDS = 50;

export class Runner {
  private readonly background = new Background();
  private timer?: ReturnType<typeof setTimeout>;
  /** While a run is "starting", the output on show is still that of the run before. */
  private phase: "idle" | "starting" | "running" = "idle";
  private gathered = "";
  private readonly output = new EditorView({
    parent: byId("output"),
    extensions: [
      labelled("Output"),
      EditorState.readOnly.of(true),
      EditorState.lineSeparator.of("\n"),
      EditorView.contentAttributes.of({ inputmode: "none" }),
      EditorView.lineWrapping,
      keymap.of(standardKeymap),
      showUnseen,
    ],
  });

  /** `onFault` gets the line at which a run has failed, or 0 once that run is forgotten. */
  constructor(
    private readonly onProfile: (stepsByByte: Float64Array) => void,
    private readonly onFault: (line: number, message: string) => void,
  ) {}

  async run(product: Product, job: Job, trial: boolean): Promise<void> {
    this.forget();
    this.phase = "starting";
    this.say("stale", "Running…");
    const onOutput = (text: string): void => {
      if (this.phase === "starting") this.begin(trial);
      if (this.gathered === "") setTimeout(() => this.showGathered(), GATHERING_MILLISECONDS);
      this.gathered += text;
    };
    try {
      this.conclude(product, await this.background.call("run", job, onOutput));
      const profile = await this.background.call("profile", job);
      if (profile) this.onProfile(profile);
    } catch (thrown) {
      if (thrown instanceof Cancelled) return;
      this.abort("failed", `internal error: ${messageOf(thrown)}`);
    }
  }

  stop(why = "Stopped."): void {
    if (this.phase !== "idle") this.abort("stopped", why);
  }

  /** Ends any run. Its output stays, dimmed, until there is another. */
  forget(): void {
    clearTimeout(this.timer);
    this.background.cancel();
    this.phase = "idle";
    byId("steps").textContent = "";
    this.onFault(0, "");
    this.say("stale", "");
  }

  private begin(trial: boolean): void {
    this.phase = "running";
    this.write("", 0);
    this.say("running", "Running…");
    if (!trial) return;
    const why = `Stopped after ${TRIAL_SECONDS} seconds. Run gives it as long as it needs.`;
    this.timer = setTimeout(() => this.stop(why), TRIAL_SECONDS * 1000);
  }

  private abort(state: "stopped" | "failed", why: string): void {
    if (this.phase === "starting") this.write("", 0);
    this.forget();
    this.say(state, why);
  }

  private conclude(product: Product, { verdict, error, steps, exitCode, hint }: Result): void {
    clearTimeout(this.timer);
    this.phase = "idle";
    const { tab, lines } = product;
    if (tab !== "wasm") byId("steps").textContent = counted(steps, "step");
    if (error) {
      const line = error.offset === undefined ? error.line : lines[error.offset];
      const place = nameOfLine(product, line ?? 0);
      this.say("failed", `${verdict.replace("_", " ")}${place && ` at ${place}`}: ${error.message}`, hint);
      this.onFault(line ?? 0, error.message);
    } else {
      const where = tab === "ir" ? " on the reference evaluator" : "";
      this.say("ok", `Finished${where}${exitCode === 0 ? "" : ` with status ${exitCode}`}.`);
    }
  }

  private say(state: string, message: string, hint = ""): void {
    this.showGathered();
    byId("run-pane").dataset.state = state;
    byId("verdict").textContent = message;
    byId("verdict").dataset.hint = hint;
    setBusy("running", this.phase !== "idle");
  }

  private showGathered(): void {
    if (this.gathered !== "") this.write(this.gathered, this.output.state.doc.length);
    this.gathered = "";
  }

  private write(insert: string, from: number): void {
    this.output.dispatch({ changes: { from, to: this.output.state.doc.length, insert } });
  }
}
