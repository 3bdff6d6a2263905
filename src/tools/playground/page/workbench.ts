/** Holds the settings, and keeps every pane in step with them. */
import { counted } from "../../../support/format.ts";
import type { Example } from "../catalog.ts";
import type { Product, Translation } from "../protocol.ts";
import { isBusy, setBusy } from "./busy.ts";
import { Compiler } from "./compiler.ts";
import { Controls } from "./controls.ts";
import { type Costs, captionOf, totalsByLine } from "./costs.ts";
import { byId, setUsable } from "./dom.ts";
import { Editor } from "./editor.ts";
import { guessKind, readingAs } from "./guess-language.ts";
import { Listing } from "./listing.ts";
import { notify, offer, withdrawOffer } from "./notice.ts";
import { Runner } from "./runner.ts";
import { BLANK, CHOICES, type Settings, shownDialect, shownTab, TITLES } from "./settings.ts";
import { Stepper } from "./stepper.ts";

/** A pause in typing, after which the page catches up. */
const PAUSE_MILLISECONDS = 150;

export class Workbench {
  settings = BLANK;
  /** Present only while it is what the settings give. */
  product?: Product;
  private readonly compiler = new Compiler();
  private readonly controls: Controls;
  private readonly editor: Editor;
  private readonly listing = new Listing((line) => this.point(line, "listing"));
  private readonly runner = new Runner(
    (profile) => this.shade(profile),
    (line, message) => this.editor.showFault(line, message),
  );
  private readonly stepper: Stepper;
  private timer?: ReturnType<typeof setTimeout>;
  /** Run was pressed before there was a program to run. */
  private runAsked = false;
  private listedTab?: string;
  private listsDebugBuild = false;
  private pointed = { line: 0, from: "editor" };
  private costs: Costs = {};

  constructor(
    examples: readonly Example[],
    private readonly onChange: (settings: Settings) => void,
  ) {
    this.controls = new Controls(
      examples,
      (changes) => this.change(changes),
      (example) => this.showExample(example, examples),
    );
    this.editor = new Editor(() => this.settings, {
      onChange: (changes, pasted) => queueMicrotask(() => this.edit(changes, pasted)),
      onPoint: (line) => this.point(line, "editor"),
    });
    this.stepper = new Stepper({
      breakpoints: () => this.editor.breakpoints,
      onFrame: (line, offset) => {
        this.listing.showRunning(offset);
        this.editor.showRunning(line);
      },
      onBuild: (build) => {
        this.listsDebugBuild = build !== undefined;
        this.listing.show(build ?? this.product);
      },
    });
  }

  /** Puts other work in the place of this, in a way that can be undone. */
  replace(work: Partial<Settings> & Pick<Settings, "source">): void {
    const { language = this.settings.language, dialect = this.settings.dialect, input } = work;
    this.editor.replace(work.source, { language, dialect, ...(input !== undefined && { input }) });
    this.change(work);
  }

  private change(changes: Partial<Settings>): void {
    const { product } = this;
    this.settings = { ...this.settings, ...changes };
    this.controls.show(this.settings);
    this.editor.setLanguage(this.settings.language);
    if ("source" in changes || "language" in changes) withdrawOffer();
    this.onChange(this.settings);
    this.runner.forget();
    this.stepper.forget();
    this.shade(undefined);
    this.runAsked = false;
    clearTimeout(this.timer);
    if (product && Object.keys(changes).join() === "input") {
      this.timer = setTimeout(() => this.start(product), PAUSE_MILLISECONDS);
      return;
    }
    this.compiler.forget();
    this.setProduct(undefined, "working");
    if (shownTab(this.settings) !== this.listedTab) this.list(undefined, "Compiling…");
    const typing = Object.keys(changes).some((name) => !(name in CHOICES));
    this.timer = setTimeout(() => this.compile(), typing ? PAUSE_MILLISECONDS : 0);
  }

  run(): void {
    const { product } = this;
    this.runAsked = true;
    if (product) {
      clearTimeout(this.timer);
      this.start(product);
    } else if (!isBusy("compiling")) {
      this.setProduct(undefined, "working");
      showObstacle("Compiling…");
      void this.compile();
    }
  }

  stop(): void {
    this.runner.stop();
    this.stepper.stop();
    if (!isBusy("compiling")) return;
    clearTimeout(this.timer);
    this.compiler.stop();
    this.setProduct(undefined, "stopped");
    showObstacle("Stopped. Run compiles it again.");
  }

  private showExample({ source, input }: Example, examples: readonly Example[]): void {
    const old = this.settings;
    const isOwn = (part: "source" | "input"): boolean =>
      old[part] !== "" && !examples.some((example) => example[part] === old[part]);
    this.replace({ source, input, ...readingAs({ language: "eso" }, old) });
    if (isOwn("source") || isOwn("input"))
      offer("The example replaced your source and input.", [["Undo", () => this.editor.undo()]]);
  }

  private edit(changes: Partial<Settings>, pasted: boolean): void {
    const before = this.settings;
    this.change(changes);
    if (!pasted) return;
    const { source, language, dialect } = this.settings;
    const title = language === "befunge98" && dialect === "befunge93" ? "Befunge-93" : TITLES[language];
    if (language !== before.language || dialect !== before.dialect) notify(`Reading this as ${title}.`);
    else if (source.trim() !== "" && !guessKind(source)) this.askLanguage();
  }

  private askLanguage(): void {
    offer(
      "Which language is this?",
      CHOICES.language.map((language) => [TITLES[language], () => this.change({ language })]),
    );
  }

  private async compile(): Promise<void> {
    const translation = await this.compiler.translate({
      ...this.settings,
      dialect: shownDialect(this.settings),
    });
    if (!translation) return;
    const { product, diagnostics, refusal } = translation;
    this.editor.diagnose(diagnostics);
    this.setProduct(product, product ? "ready" : "blocked");
    if (product) {
      this.list(product, "");
      this.start(product);
    } else if (refusal || !this.listedTab) {
      this.list(undefined, obstacleIn(translation));
      this.stepper.clear();
    } else {
      showObstacle(obstacleIn(translation));
    }
  }

  private start(product: Product): void {
    const { tab, dialect, room, runnable: code = product.code } = product;
    const job = { ...this.settings, tab, dialect, room, code };
    void this.runner.run(product, job, !this.runAsked);
    if (!this.stepper.loaded) this.stepper.load(product, job);
  }

  private setProduct(product: Product | undefined, state: "working" | "ready" | "blocked" | "stopped"): void {
    setBusy("compiling", state === "working");
    this.product = product;
    this.costs = { bytes: product && totalsByLine(product) };
    byId("target-pane").dataset.state = state;
    if (state !== "working") byId("bytes").textContent = product ? counted(product.code.length, "byte") : "";
    for (const id of ["copy", "download"]) setUsable(id, product !== undefined);
    setUsable("run", state !== "blocked");
    this.showPointed(false);
  }

  private list(product: Product | undefined, obstacle: string): void {
    this.listedTab = product?.tab;
    this.listing.show(product);
    if (!product) byId("bytes").textContent = "";
    showObstacle(obstacle);
    this.showPointed(false);
  }

  private shade(profile: Float64Array | undefined): void {
    this.costs.steps = this.product && profile && totalsByLine(this.product, profile);
    this.editor.shade(this.costs.steps ?? new Map());
    this.showPointed(false);
  }

  private point(line: number, from: "editor" | "listing"): void {
    if (line === this.pointed.line && from === this.pointed.from) return;
    this.pointed = { line, from };
    this.showPointed(true);
  }

  private showPointed(scroll: boolean): void {
    const { product, pointed, costs } = this;
    // A debug build numbers its shared code in its own way.
    const isKnown = pointed.line > 0 || (pointed.line < 0 && !this.listsDebugBuild);
    const bytes = isKnown ? costs.bytes?.get(pointed.line) : undefined;
    const line = bytes ? pointed.line : 0;
    this.editor.light(line, scroll && pointed.from === "listing");
    this.listing.light(line, scroll && pointed.from === "editor");
    byId("pointed").textContent = product ? captionOf(product, costs, line) : "";
  }
}

function obstacleIn({ diagnostics, refusal }: Translation): string {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  return refusal ?? `The source has ${counted(errors.length, "error")}.`;
}

function showObstacle(message: string): void {
  Object.assign(byId("obstacle"), { textContent: message, hidden: message === "" });
}
