/** The words of each sentence. They are the short ones, taken in turn; a terse play drops all that it can. */
import { PHRASES } from "./constants.ts";
import { isFormula, type Question, type Role, type Sentence, type Value } from "./script.ts";

const WORDS = {
  kind: ["big", "red"],
  unkind: ["bad", "fat"],
  noun: ["cat", "joy", "son", "cow", "sky"],
  insult: ["pig", "lie", "hog", "war"],
  recall: ["it", "me"],
  stop: [".", ".", "!"],
  scene: ["Rome", "Night", "Dawn", "Kent", "Dusk", "Troy", "Noon", "York"],
  act: ["The plot", "A turn", "The storm", "A truce", "The fall"],
  extra: ["a page", "a fool", "a guard", "a nurse", "a herald"],
};

export interface Voices {
  readonly speaker: Role;
  readonly listener: Role;
}

export interface Style {
  readonly terse: boolean;
  /** spl2c's grammar wants a simile in most assignments, an article in each number, and words in all prose. */
  readonly forSpl2c: boolean;
}

const COMPARATIVES = { gt: "nicer", lt: "worse", le: "not nicer", ge: "not worse" };

export class Diction {
  private readonly turns = new Map<string, number>();
  private readonly terse: boolean;
  private readonly forSpl2c: boolean;

  constructor(
    private readonly nameOf: (role: Role) => string,
    { terse, forSpl2c }: Style,
  ) {
    this.terse = terse;
    this.forSpl2c = forSpl2c;
  }

  next(kind: keyof typeof WORDS): string {
    const turn = this.terse ? 0 : (this.turns.get(kind) ?? 0);
    this.turns.set(kind, turn + 1);
    return WORDS[kind][turn % WORDS[kind].length];
  }

  goto(numeral: string, forward: boolean): string {
    return `Let us ${forward && !this.terse ? "proceed" : "return"} to scene ${numeral}.`;
  }

  sentence(sentence: Sentence, voices: Voices): string {
    switch (sentence.kind) {
      case "assign":
        return this.assignment(sentence.value, voices) + this.next("stop");
      case "remember":
        return `Remember ${this.value(sentence.value, voices)}.`;
      case "recall":
        return this.terse && !this.forSpl2c ? "Recall." : `Recall ${this.next("recall")}.`;
      case "read":
        return "Open thy mind.";
      case "speak":
        return `Speak thy mind${this.next("stop")}`;
      case "print":
        return "Open thy heart!";
      case "ask":
        return this.question(sentence, voices);
    }
  }

  private assignment(value: Value, voices: Voices): string {
    const { terse, forSpl2c } = this;
    if (terse && value !== 0 && typeof value === "number") return `You ${this.nounPhrase(value, false)}`;
    const verb = terse ? (forSpl2c ? " be" : "") : " are";
    const simile = forSpl2c && typeof value !== "number" ? ` as ${this.next("kind")} as` : "";
    return `You${verb}${simile} ${this.value(value, voices)}`;
  }

  private question({ op, left, right }: Question, voices: Voices): string {
    const verb = left === voices.speaker ? "Am" : left === voices.listener && !this.terse ? "Are" : "Is";
    const subject = left === voices.speaker ? "I" : this.value(left, voices);
    const comparison =
      op === "eq" || op === "ne"
        ? `${op === "ne" ? "not " : ""}as ${this.next("kind")} as`
        : `${COMPARATIVES[op]} than`;
    return `${verb} ${subject} ${comparison} ${this.value(right, voices)}?`;
  }

  private value(value: Value, voices: Voices): string {
    if (typeof value === "number") return value === 0 ? "zero" : this.nounPhrase(value);
    if (isFormula(value)) {
      return `${PHRASES[value.operator]} ${value.operands.map((v) => this.value(v, voices)).join(" and ")}`;
    }
    if (value === voices.speaker) return this.terse ? "I" : "me";
    return value === voices.listener ? "you" : this.nameOf(value);
  }

  /** Each adjective doubles the noun, which is 1 or -1. */
  private nounPhrase(power: number, hasArticle = !this.terse || this.forSpl2c): string {
    const adjectives = Array.from({ length: Math.round(Math.log2(Math.abs(power))) }, () =>
      this.next(power > 0 ? "kind" : "unkind"),
    );
    return [...(hasArticle ? ["a"] : []), ...adjectives, this.next(power > 0 ? "noun" : "insult")].join(" ");
  }
}
