/** Writes the play out: title, cast, acts, scenes, stage directions and speeches. */
import type { Position } from "../../ir/program.ts";
import { NAMEABLE_CHARACTERS, numeral } from "../../runtime/shakespeare/words.ts";
import type { Emitted } from "../backend.ts";
import { SpanWriter } from "../graph/spans.ts";
import { PHRASES } from "./constants.ts";
import { Diction, type Style, type Voices } from "./diction.ts";
import type { Goto, Pair, Scene } from "./scenes.ts";
import { isFormula, isRole, type Line, leavesOf, type Role, type Value, valuesOf } from "./script.ts";
import { stagesOf } from "./staging.ts";

const NAMES = NAMEABLE_CHARACTERS.toSorted((a, b) => a.length - b.length);
const MOST_PROSE = 60;
const MOST_NAMES_DESCRIBED = 6;

export interface Play {
  readonly title: string;
  readonly cast: readonly Role[];
  readonly acts: readonly (readonly Scene[])[];
}

export function printPlay(play: Play, style: Style): Emitted {
  return new Printer(play, style).print();
}

/** Only "." and "!" end prose, but a user's text keeps nothing that any reader could take for more than words. */
function harmless(text: string): string {
  const words =
    text
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .match(/[\w'-]+/g) ?? [];
  return words.join(" ").slice(0, MOST_PROSE).trim();
}

class Printer extends SpanWriter {
  private readonly names: ReadonlyMap<Role, string>;
  private readonly diction: Diction;
  private speaker?: Role;
  /** The last scene has nothing in it so far. */
  private isSilent = false;

  constructor(
    private readonly play: Play,
    private readonly style: Style,
  ) {
    super();
    this.names = new Map(mostNamedFirst(play).map((role, index) => [role, NAMES[index]]));
    this.diction = new Diction((role) => this.nameOf(role), style);
  }

  print(): Emitted {
    const { title, acts } = this.play;
    const name = harmless(title);
    this.write(`${name ? `The Tale of ${name}` : "A Tale"}.${this.layout("\n")}`);
    const names: Record<string, string> = {};
    for (const [role, character] of this.names) {
      const held = [...new Set(role.names.map(harmless))].filter(Boolean);
      if (held.length > 0) names[character] = held.join(", ");
      this.write(`\n${character},${this.layout(" ")}${this.description(held)}.`);
    }
    acts.forEach((scenes, index) => {
      this.fillScene(scenes[0]);
      this.heading("Act", index, this.diction.next("act"));
      this.act(scenes, index === 0);
    });
    if (!this.style.terse || (this.style.forSpl2c && this.isSilent))
      this.write(`${this.layout("\n")}[Exeunt]`);
    this.write("\n");
    return { ...this.finish(), names };
  }

  private description(held: readonly string[]): string {
    if (held.length === 0) return this.prose(this.diction.next("extra"));
    const shown =
      held.length > MOST_NAMES_DESCRIBED ? [...held.slice(0, MOST_NAMES_DESCRIBED), "more"] : held;
    return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown[0];
  }

  private act(scenes: readonly Scene[], isFirst: boolean): void {
    const indexes = new Map(scenes.map((scene, index) => [scene, index]));
    let leftByGoto = false;
    scenes.forEach((scene, index) => {
      this.fillScene(scene);
      this.heading("Scene", index, scene.opens ? `Of ${harmless(scene.opens)}` : this.diction.next("scene"));
      const stages = stagesOf(scene, this.play.cast);
      stages.forEach((stage, at) => {
        const line: Line | Goto | undefined = scene.lines[at];
        const place = (line ?? scene.lines[at - 1])?.at;
        const before = at === 0 ? scene.stage : stages[at - 1];
        if (stage && stage !== before) this.direct(before, stage, isFirst && index === 0 && at === 0, place);
        if (!line || !stage) return;
        const upcoming = scene.lines.slice(at, at + 8).find((later) => "role" in later);
        const voices = this.voices(stage, "role" in line ? line.role : undefined, upcoming?.role);
        if (line.kind !== "goto") {
          this.speak(voices.speaker, this.diction.sentence(line, voices), line);
          return;
        }
        const target = indexes.get(line.to) ?? scenes.length;
        leftByGoto ||= target === scenes.length;
        this.speak(voices.speaker, this.diction.goto(numeral(target + 1), target > index), line);
      });
    });
    if (leftByGoto) this.heading("Scene", scenes.length, "The curtain");
  }

  /** Where either could speak, the last speaker goes on; failing that, the next one starts. */
  private voices(stage: Pair, listener: Role | undefined, nextListener: Role | undefined): Voices {
    const other = (role: Role | undefined): Role => (stage[0] === role ? stage[1] : stage[0]);
    const speaker = listener ? other(listener) : (this.speaker ?? other(nextListener));
    return { speaker, listener: other(speaker) };
  }

  private speak(speaker: Role, sentence: string, line: Line | Goto): void {
    const { when, at } = line;
    const space = this.layout(" ");
    if (speaker !== this.speaker) this.write(`${this.layout("\n")}${this.nameOf(speaker)}:`, at);
    this.speaker = speaker;
    this.isSilent = false;
    const condition = `If ${when ? "so" : "not"},${space}${sentence[0].toLowerCase()}`;
    const text = space + (when === undefined ? sentence : condition + sentence.slice(1));
    // The words of an operator go to its own place. They come in the order of a walk from the root.
    let [written, seen] = [0, 0];
    const visit = (value: Value): void => {
      if (!isFormula(value)) return;
      const words = PHRASES[value.operator];
      const start = text.indexOf(words, seen);
      seen = start + words.length;
      if (value.at) {
        this.write(text.slice(written, start), at);
        this.write(words, value.at);
        written = seen;
      }
      value.operands.forEach(visit);
    };
    if (line.kind !== "goto") valuesOf(line).forEach(visit);
    this.write(text.slice(written), at);
  }

  private direct(before: Pair | undefined, after: Pair, isEmpty: boolean, at: Position | undefined): void {
    const entering = after.filter((role) => !before?.includes(role)).map((role) => this.nameOf(role));
    const leaving = before?.find((role) => !after.includes(role));
    const exit = entering.length === 1 && leaving ? `[Exit ${this.nameOf(leaving)}]` : "[Exeunt]";
    const lead = isEmpty ? "" : exit + this.layout(" ");
    this.write(`${this.layout("\n")}${lead}[Enter ${entering.join(" and ")}]`, at);
    this.isSilent = false;
    this.speaker = undefined;
  }

  private heading(what: string, index: number, title: string): void {
    this.isSilent = what === "Scene";
    this.write(`\n${this.layout("\n")}${what} ${numeral(index + 1)}:${this.prose(` ${title}`)}.`);
    this.speaker = undefined;
  }

  /** spl2c refuses an empty scene, so one sets the stage for the next. */
  private fillScene({ stage }: Scene): void {
    if (!this.isSilent || (this.style.terse && !this.style.forSpl2c)) return;
    if (stage) this.direct(undefined, stage, false, undefined);
    else this.write(`${this.layout("\n")}[Exeunt]`);
  }

  /** Text that is there only for the reader. */
  private layout(text: string): string {
    return this.style.terse ? "" : text;
  }

  /** The same, where spl2c wants at least a word. */
  private prose(text: string): string {
    return this.layout(text) || (this.style.forSpl2c ? "A" : "");
  }

  private nameOf(role: Role): string {
    return this.names.get(role) as string;
  }
}

function mostNamedFirst({ cast, acts }: Play): Role[] {
  const counts = new Map<Role, number>();
  for (const line of acts.flat().flatMap(({ lines }) => lines)) {
    if (line.kind === "goto") continue;
    const named = [
      ...valuesOf(line).flatMap(leavesOf).filter(isRole),
      ...("role" in line ? [line.role] : []),
    ];
    for (const role of named) counts.set(role, (counts.get(role) ?? 0) + 1);
  }
  return cast.toSorted((a, b) => (counts.get(b) ?? 0) - (counts.get(a) ?? 0));
}
