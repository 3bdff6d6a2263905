// The grammar of spl2c, the original compiler. Of the slips that it passes with a warning, those that published
// plays make are read as it reads them, and a strict run refuses them.

import type { Session } from "../session.ts";
import { Stop } from "../stop.ts";
import * as phrases from "./grammar.ts";
import { Parser } from "./parser.ts";
import type { Character, Comparison, Direction, Expression, Play, Scene, Sentence } from "./play.ts";
import { Scanner } from "./scanner.ts";
import { CHARACTERS } from "./words.ts";

const COMMENT = /[^!.?:[\]]*/y;
const NUMERAL = /(?=[MDCLXVI])M*(CM|CD|D?C{0,3})(XC|XL|L?X{0,3})(IX|IV|V?I{0,3})/iy;
const NEGATED = { "<": ">=", ">": "<=", "==": "!=" } as const;

export function parseSpl2cPlay(program: Uint8Array, session: Session): Play {
  return new Spl2cParser(new Scanner(program), session).play();
}

class Spl2cParser extends Parser {
  private readonly cast = new Set<Character>();
  private readonly gotos: { readonly target: string; readonly offset: number; readonly from: Siblings }[] =
    [];
  private siblings: Siblings = new Map();

  // play = comment (character "," comment)+ ("Act" heading ("Scene" heading event+)+)+
  override play(): Play {
    const { scanner, cast, operations } = this;
    this.comment();
    do {
      const offset = scanner.offset();
      const character = scanner.expectPhrase(phrases.CHARACTER, "a character from Shakespeare");
      if (cast.has(character)) throw failure(`${CHARACTERS[character]} is in the cast twice`, offset);
      cast.add(character);
      scanner.expect(",");
      this.comment();
    } while (!this.atSceneEnd());
    const acts = new Map<string, number>();
    do {
      const act = this.start("act", acts);
      this.siblings = new Map();
      do {
        const scene: Scene = { act, numeral: this.start("scene", this.siblings), siblings: this.siblings };
        do this.event(scene);
        while (!this.atSceneEnd());
      } while (scanner.word === "scene");
    } while (scanner.word !== "");
    for (const { target, offset, from } of this.gotos) {
      const isAct = target.startsWith("act ");
      const position = isAct ? acts.get(target.slice("act ".length)) : from.get(target);
      if (position === undefined)
        throw failure(`there is no ${isAct ? "" : "scene "}${target} to go to`, offset);
      from.set(target, position);
    }
    return { cast, operations };
  }

  // heading = numeral ":" comment
  private start(what: string, starts: Siblings): string {
    this.scanner.expect(what);
    const offset = this.scanner.offset();
    const numeral = this.numeral();
    if (starts.has(numeral)) throw failure(`there is already ${what} ${numeral}`, offset);
    starts.set(numeral, this.operations.length);
    this.scanner.expect(":");
    this.comment();
    return numeral;
  }

  private numeral(): string {
    const numeral = this.scanner.take(NUMERAL);
    if (numeral === "") throw this.scanner.expected("a Roman numeral");
    return numeral.toUpperCase();
  }

  private comment(): void {
    if (this.scanner.take(COMMENT) === "") this.warn("some words");
    if (!this.scanner.accept("?")) this.fullStop();
  }

  private warn(wanted: string): void {
    if (!this.session.strict) return;
    throw this.scanner.error(`not portable: spl2c warns here, for want of ${wanted}`);
  }

  // direction = "Enter" characters | "Exit" character | "Exeunt" (two or more characters)?
  protected override direction(): Direction {
    const { word, at } = this.scanner;
    if (word === "a") throw this.scanner.expected('"Enter", "Exit" or "Exeunt"');
    const direction = super.direction();
    if (word !== "exeunt" || direction.kind !== "exit" || direction.characters.length > 1) return direction;
    this.scanner.moveTo(at);
    throw this.scanner.error('one character leaves by "Exit"');
  }

  protected override character(what?: string): Character {
    const offset = this.scanner.offset();
    const character = super.character(what);
    if (!this.cast.has(character)) throw failure(`${CHARACTERS[character]} is not in the cast`, offset);
    return character;
  }

  // statement = you (unarticulated | be constant | be "as" adjective "as" value) | "Recall" comment
  //           | let-us proceed-to ("act" | "scene") numeral | "Remember" value | transfer
  protected override statement(speaker: Character): Sentence {
    const { scanner } = this;
    if (scanner.acceptPhrase(phrases.YOU)) return { kind: "assign", value: this.assigned(speaker) };
    if (scanner.accept("recall")) {
      if (scanner.take(COMMENT) === "") this.warn("some words");
      return { kind: "recall" };
    }
    if (!scanner.acceptPhrase(phrases.LET_US)) return super.statement(speaker);
    scanner.expectPhrase(phrases.PROCEED_TO, '"proceed to" or "return to"');
    const offset = scanner.offset();
    const isAct = scanner.accept("act");
    if (!isAct && !scanner.accept("scene")) throw scanner.expected('"act" or "scene"');
    const target = (isAct ? "act " : "") + this.numeral();
    this.gotos.push({ target, offset, from: this.siblings });
    return { kind: "goto", scene: target };
  }

  private assigned(speaker: Character): Expression {
    const { scanner } = this;
    const isConstant = (): boolean =>
      scanner.sees(phrases.NOTHING) ||
      (scanner.sees(phrases.DETERMINER) &&
        ![phrases.BINARY, phrases.UNARY, phrases.CHARACTER, phrases.THE_TWICE].some((each) =>
          scanner.sees(each),
        ));
    if (!scanner.acceptPhrase(phrases.BE)) {
      if (scanner.sees(phrases.ADJECTIVE_SIGN) || scanner.sees(phrases.NOUN_SIGN))
        return this.unarticulated();
      if (scanner.word !== "as" && !isConstant()) throw scanner.expected('"are"');
      this.warn('"are"');
    }
    if (scanner.word === "as") super.comparison();
    else if (!isConstant()) {
      this.warn('a simile, such as "as good as"');
      if (scanner.sees(phrases.THE_TWICE)) scanner.accept("the");
    }
    return this.value(speaker);
  }

  protected override fullStop(): void {
    if (this.scanner.word === "." || this.scanner.word === "!" || !this.atSpeechEnd()) super.fullStop();
    else this.warn('"." or "!"');
  }

  // comparison = "not"? ("as" adjective "as" | (comparative | ("more" | "less") adjective) "than")
  protected override comparison(): Comparison {
    const { scanner } = this;
    const negated = scanner.accept("not");
    let plain: keyof typeof NEGATED;
    if (scanner.accept("less")) {
      plain = this.kindness() > 0 ? "<" : ">";
      scanner.expect("than");
    } else plain = super.comparison() as keyof typeof NEGATED;
    return negated ? NEGATED[plain] : plain;
  }

  // term = character | determiner unarticulated
  protected override term(): Expression {
    const { scanner } = this;
    if (scanner.sees(phrases.CHARACTER)) return { kind: "character", character: this.character() };
    scanner.expectPhrase(phrases.DETERMINER, 'a value, such as "a cat"');
    if (scanner.sees(phrases.DETERMINER)) throw scanner.expected("an adjective or a noun");
    return this.unarticulated();
  }

  /** C works out the doublings in an `int`. */
  private unarticulated(): Expression {
    const offset = this.scanner.offset();
    const exact = BigInt(this.nounPhrase().value);
    const value = BigInt.asIntN(32, exact);
    if (this.session.strict && value !== exact) throw failure("not portable: this overflows an int", offset);
    return { kind: "constant", value: Number(value) };
  }
}

/** Where each scene of an act starts, and each act that it goes to. */
type Siblings = Map<string, number>;

function failure(message: string, offset: number): Stop {
  return new Stop("compile_error", message, offset);
}
