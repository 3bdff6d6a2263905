// shakespearelang's grammar, quirks included: any letter case, but numerals are compared as written.

import type { Session } from "../session.ts";
import { Stop } from "../stop.ts";
import {
  ADJECTIVE_SIGN,
  ANSWER,
  BE,
  BINARY,
  CHARACTER,
  COMPARATIVE,
  DETERMINER,
  FIRST_PERSON,
  LET_US,
  NOTHING,
  NOUN_SIGN,
  PROCEED_TO,
  SECOND_PERSON,
  THE_TWICE,
  TRANSFER,
  UNARY,
  WRONG_PREPOSITION,
  YOU,
} from "./grammar.ts";
import { heedsPython, powerOfTwo } from "./integers.ts";
import type {
  Character,
  Comparison,
  Direction,
  Expression,
  Operation,
  Play,
  Scene,
  Sentence,
} from "./play.ts";
import { Scanner } from "./scanner.ts";
import * as words from "./words.ts";

export const MAX_NESTING = 1000;

const PROSE = /[^!.]*/y;
const NUMERAL = /M{0,4}(CM|CD|D?C{0,3})(XC|XL|L?X{0,3})(IX|IV|V?I{0,3})/iy;

export function parsePlay(program: Uint8Array, session: Session): Play {
  return new Parser(new Scanner(program), session).play();
}

export class Parser {
  protected readonly operations: Operation[] = [];
  /** shakespearelang finds a repeated name or numeral only once the whole play has parsed. */
  private repetition: Stop | undefined;

  constructor(
    protected readonly scanner: Scanner,
    protected readonly session: Session,
  ) {}

  // play = prose (character "," prose)* ("Act" heading ("Scene" heading event*)*)*
  play(): Play {
    const { scanner } = this;
    this.prose();
    const cast = new Set<Character>();
    while (scanner.word !== "" && scanner.word !== "act") {
      const offset = scanner.offset();
      const character = scanner.expectPhrase(CHARACTER, 'a character from Shakespeare, or "Act"');
      if (cast.has(character)) this.repeated(`${words.CHARACTERS[character]} is in the cast twice`, offset);
      cast.add(character);
      scanner.expect(",");
      this.prose();
    }
    const acts = new Set<string>();
    while (scanner.accept("act")) {
      const act = this.heading("act", acts);
      acts.add(act);
      const siblings = new Map<string, number>();
      while (scanner.accept("scene")) {
        const numeral = this.heading("scene", siblings);
        siblings.set(numeral, this.operations.length);
        while (!this.atSceneEnd()) this.event({ act, numeral, siblings });
      }
    }
    if (scanner.word !== "") throw scanner.expected('"Scene"');
    if (this.repetition) throw this.repetition;
    return { cast, operations: this.operations };
  }

  // heading = numeral ":" prose
  private heading(what: string, taken: { has(numeral: string): boolean }): string {
    const offset = this.scanner.offset();
    const numeral = this.scanner.take(NUMERAL);
    if (!this.scanner.accept(":")) throw this.scanner.expected('a Roman numeral and ":"');
    if (taken.has(numeral)) this.repeated(`there is already ${what} ${numeral}`, offset);
    this.prose();
    return numeral;
  }

  private repeated(message: string, offset: number): void {
    this.repetition ??= new Stop("runtime_error", message, offset);
  }

  private prose(): void {
    this.scanner.take(PROSE);
    this.fullStop();
  }

  protected fullStop(): void {
    if (!this.scanner.accept(".") && !this.scanner.accept("!")) throw this.scanner.expected('"." or "!"');
  }

  protected atSceneEnd(): boolean {
    return ["", "act", "scene"].includes(this.scanner.word);
  }

  // event = "[" direction "]" | character ":" (("If" ("so" | "not") ",")? sentence)+
  protected event(scene: Scene): void {
    const { scanner } = this;
    const start = scanner.offset();
    if (scanner.accept("[")) {
      this.add({ ...this.direction(), offset: start, scene });
      scanner.expect("]");
      return;
    }
    const speaker = this.character("a speaker or a stage direction");
    scanner.expect(":");
    do {
      const offset = scanner.offset();
      let condition: boolean | undefined;
      if (scanner.accept("if")) {
        condition = scanner.expectPhrase(ANSWER, '"so" or "not"');
        scanner.expect(",");
      }
      this.add({ kind: "speech", speaker, condition, sentence: this.sentence(speaker), offset, scene });
    } while (!this.atSpeechEnd());
  }

  protected atSpeechEnd(): boolean {
    const { word } = this.scanner;
    return this.atSceneEnd() || word === "[" || CHARACTER.startingWith(word).length > 0;
  }

  private add(operation: Operation): void {
    if (this.operations.push(operation) % 4096 === 0) this.session.checkTime();
  }

  // direction = "Enter" characters | "Exit" character | "Exeunt" characters? | "A pause"
  protected direction(): Direction {
    const { scanner } = this;
    if (scanner.accept("enter")) return { kind: "enter", characters: this.characters() };
    if (scanner.accept("exit")) return { kind: "exit", characters: [this.character()] };
    if (scanner.accept("exeunt")) {
      return scanner.word === "]" ? { kind: "exeunt" } : { kind: "exit", characters: this.characters() };
    }
    if (!scanner.accept("a")) throw scanner.expected('"Enter", "Exit", "Exeunt" or "A pause"');
    scanner.expect("pause");
    return { kind: "pause" };
  }

  // characters = character (("," character)* "and" character)?
  private characters(): Character[] {
    const characters = [this.character()];
    if (this.scanner.word === "]") return characters;
    while (this.scanner.accept(",")) characters.push(this.character());
    this.scanner.expect("and");
    return [...characters, this.character()];
  }

  protected character(what = "a character from Shakespeare"): Character {
    return this.scanner.expectPhrase(CHARACTER, what);
  }

  // sentence = be value comparison value "?" | statement ("." | "!")
  private sentence(speaker: Character): Sentence {
    if (this.scanner.acceptPhrase(BE)) {
      const left = this.value(speaker);
      const comparison = this.comparison();
      const right = this.value(speaker);
      this.scanner.expect("?");
      return { kind: "question", comparison, left, right };
    }
    const statement = this.statement(speaker);
    this.fullStop();
    return statement;
  }

  // statement = you be? ("as" (adjective "as")?)? value | let-us proceed-to "scene" numeral
  //           | "Remember" value | "Recall" text | transfer
  protected statement(speaker: Character): Sentence {
    const { scanner } = this;
    if (scanner.acceptPhrase(YOU)) {
      scanner.acceptPhrase(BE);
      if (scanner.accept("as")) {
        const start = scanner.at;
        if (scanner.acceptPhrase(ADJECTIVE_SIGN) === undefined || !scanner.accept("as"))
          scanner.moveTo(start);
      }
      // spl2c passes over this article, so published plays have it.
      if (this.session.dialect === "standard" && !this.session.strict && scanner.sees(THE_TWICE))
        scanner.accept("the");
      return { kind: "assign", value: this.value(speaker) };
    }
    if (scanner.acceptPhrase(LET_US)) {
      scanner.expectPhrase(PROCEED_TO, '"proceed to" or "return to"');
      scanner.expect("scene");
      return { kind: "goto", scene: scanner.take(NUMERAL) };
    }
    if (scanner.accept("remember")) return { kind: "remember", value: this.value(speaker) };
    if (!scanner.accept("recall")) return { kind: scanner.expectPhrase(TRANSFER, "a sentence") };
    scanner.take(PROSE);
    return { kind: "recall" };
  }

  // comparison = "as" adjective "as" | (comparative | "more" adjective) "than"
  protected comparison(): Comparison {
    const { scanner } = this;
    if (scanner.accept("as")) {
      scanner.expectPhrase(ADJECTIVE_SIGN, "an adjective");
      scanner.expect("as");
      return "==";
    }
    let comparison: Comparison;
    if (scanner.accept("more")) comparison = this.kindness() > 0 ? ">" : "<";
    else comparison = scanner.expectPhrase(COMPARATIVE, 'a comparison, such as "better than"');
    scanner.expect("than");
    return comparison;
  }

  /** The sign of an adjective that is not neutral. */
  protected kindness(): number {
    const { scanner } = this;
    const start = scanner.at;
    const sign = scanner.acceptPhrase(ADJECTIVE_SIGN);
    if (sign) return sign;
    scanner.moveTo(start);
    throw scanner.expected("a kind or an unkind adjective");
  }

  // value = binary value "and" value | unary value | pronoun | nothing | term
  protected value(speaker: Character, depth = 0): Expression {
    const { scanner } = this;
    if (depth > words.PORTABLE_NESTING) this.checkNesting(depth);
    const binary = scanner.acceptPhrase(BINARY);
    if (binary) {
      const left = this.value(speaker, depth + 1);
      scanner.expect("and");
      return { kind: "binary", operator: binary, left, right: this.value(speaker, depth + 1) };
    }
    const unary = scanner.acceptPhrase(UNARY);
    if (unary) return { kind: "unary", operator: unary, operand: this.value(speaker, depth + 1) };
    if (scanner.acceptPhrase(FIRST_PERSON)) return { kind: "character", character: speaker };
    if (scanner.acceptPhrase(SECOND_PERSON)) return { kind: "listener" };
    if (scanner.acceptPhrase(NOTHING)) return { kind: "constant", value: 0 };
    const start = scanner.at;
    const preposition = scanner.acceptPhrase(WRONG_PREPOSITION);
    if (!preposition) return this.term();
    scanner.moveTo(start);
    throw scanner.error(
      `this operator takes "${preposition}", as in "${preposition === "of" ? words.BINARY_OPERATORS.sum : words.BINARY_OPERATORS.difference} a cat and a pig"`,
    );
  }

  // term = character | noun-phrase
  protected term(): Expression {
    const { scanner } = this;
    const character = scanner.word === "king" ? undefined : scanner.acceptPhrase(CHARACTER);
    return character === undefined ? this.nounPhrase() : { kind: "character", character };
  }

  private checkNesting(depth: number): void {
    if (depth > MAX_NESTING) throw this.scanner.error(`an expression may nest at most ${MAX_NESTING} deep`);
    if (heedsPython(this.session)) {
      const message = `shakespearelang cannot parse an expression nested over ${words.PORTABLE_NESTING} deep`;
      throw new Stop("runtime_error", message, this.scanner.offset());
    }
  }

  // noun-phrase = determiner? adjective* noun, with no adjective at odds with the noun
  protected nounPhrase(): Expression & { kind: "constant" } {
    const { scanner } = this;
    const start = scanner.at;
    scanner.acceptPhrase(DETERMINER);
    const signs: number[] = [];
    for (let sign = scanner.acceptPhrase(ADJECTIVE_SIGN); sign !== undefined; ) {
      signs.push(sign);
      sign = scanner.acceptPhrase(ADJECTIVE_SIGN);
    }
    const sign = scanner.expectPhrase(NOUN_SIGN, scanner.at === start ? "a value" : "an adjective or a noun");
    if (signs.includes(-sign)) {
      scanner.moveTo(start);
      throw scanner.error(
        sign > 0 ? "an unkind adjective needs an unkind noun" : "an unkind noun takes no kind adjective",
      );
    }
    const size = powerOfTwo(signs.length);
    return { kind: "constant", value: sign > 0 ? size : -size };
  }
}
