// The plain interpreter of `standard` and `esolang-agentic`: one sentence or stage direction a step.

import type { Session } from "../session.ts";
import { Stop } from "../stop.ts";
import {
  bounded,
  calculate,
  heedsPython,
  type Integer,
  MAX_INTEGER_DIGITS,
  passesPythonDigits,
  SMALL,
  tooLarge,
} from "./integers.ts";
import { bytesOf, Memory, Stack } from "./memory.ts";
import { type Performer, performSteps } from "./performer.ts";
import type { Character, Comparison, Expression, Play, Scene, Speech } from "./play.ts";
import { follow, listenerOf, notInCast, notOnStage, type Stage } from "./stage.ts";
import { CodePointReader, isEscapedByte, TOO_MANY_DIGITS, writeCodePoint } from "./text.ts";
import { characterView, type ShakespeareView, shown } from "./view.ts";
import { CHARACTERS } from "./words.ts";

const LINE_FEED = 10;
const LAST_CODE_POINT = 0x10ffff;

const SIGNS: Readonly<Record<Comparison, readonly number[]>> = {
  "<": [-1],
  ">": [1],
  "==": [0],
  "<=": [-1, 0],
  ">=": [0, 1],
  "!=": [-1, 1],
};

export function fault(message: string): Stop {
  return new Stop("runtime_error", message);
}

export class Machine implements Performer {
  position = 0;
  stage: Stage = [];
  answer = false;
  /** By character. NaN stands for the entry in `large`. */
  readonly values = new Float64Array(CHARACTERS.length);
  readonly stacks: readonly Stack[];
  readonly input: CodePointReader;
  /** The arithmetic that compiled code may do by itself. */
  readonly small = SMALL;
  private readonly large = CHARACTERS.map(() => 0n);
  private readonly memory: Memory;
  /** Whether Python's own limits hold. */
  private readonly pythonic: boolean;

  constructor(
    readonly play: Play,
    readonly session: Session,
  ) {
    this.memory = new Memory(session);
    this.stacks = CHARACTERS.map(() => new Stack(this.memory));
    this.input = new CodePointReader(session, "escape");
    this.pythonic = heedsPython(session);
  }

  advance(count: number): boolean {
    const ended = performSteps(this, this.session, count);
    // That harness tests its cap after a step, so a play that ends on the last step allowed is too late.
    if (ended && this.session.dialect === "esolang-agentic" && this.session.steps > 0) {
      this.session.checkpoint(this.session.steps);
    }
    return ended;
  }

  offset(): number | undefined {
    return this.play.operations[this.position]?.offset;
  }

  step(): void {
    const operation = this.play.operations[this.position];
    if (operation.kind === "speech") {
      this.position = this.speak(operation, operation.scene) ?? this.position + 1;
    } else {
      const stage = follow(operation, this.stage, this.play.cast);
      if (typeof stage === "string") throw fault(stage);
      this.stage = stage;
      this.position++;
    }
  }

  view(): ShakespeareView {
    const next = this.play.operations[this.position];
    return {
      characters: [...this.play.cast].map((who) =>
        characterView(CHARACTERS[who], this.stage.includes(who), this.valueOf(who), this.stacks[who]),
      ),
      answer: this.answer,
      ...(next && { scene: `Act ${next.scene.act}, Scene ${next.scene.numeral}` }),
      ...(next?.kind === "speech" && { speaker: CHARACTERS[next.speaker] }),
    };
  }

  /** Gives the position to go to, if it is not the next. */
  private speak({ speaker, condition, sentence }: Speech, scene: Scene): number | undefined {
    if (!this.stage.includes(speaker)) throw fault(notOnStage(speaker, this.play.cast));
    if (condition !== undefined && condition !== this.answer) return undefined;
    if (sentence.kind === "goto") return this.destination(sentence.scene, scene);
    if (sentence.kind === "question") {
      const left = this.evaluate(sentence.left, speaker);
      const right = this.evaluate(sentence.right, speaker);
      this.answer = SIGNS[sentence.comparison].includes(left < right ? -1 : left > right ? 1 : 0);
      return undefined;
    }
    const listener = this.listener(speaker);
    const stack = this.stacks[listener];
    switch (sentence.kind) {
      case "assign":
        this.assign(listener, this.evaluate(sentence.value, speaker));
        break;
      case "remember":
        stack.push(this.evaluate(sentence.value, speaker));
        break;
      case "recall":
        if (stack.size === 0) throw fault(`${CHARACTERS[listener]} has nothing to recall`);
        this.assign(listener, stack.pop());
        break;
      case "readNumber":
        this.assign(listener, this.readNumber());
        break;
      case "readCharacter":
        this.assign(listener, this.readCharacter());
        break;
      case "writeNumber":
        this.writeNumber(this.valueOf(listener));
        break;
      case "writeCharacter":
        this.writeCharacter(this.valueOf(listener));
        break;
    }
    return undefined;
  }

  protected destination(numeral: string, scene: Scene): number | undefined {
    const target = scene.siblings.get(numeral);
    if (target === undefined) throw fault(`act ${scene.act} has no scene ${numeral}`);
    if (target !== this.position) return target;
    if (this.session.strict) throw fault("shakespearelang falls through a goto that leads to itself");
    return undefined;
  }

  private listener(speaker: Character): Character {
    const listener = listenerOf(speaker, this.stage);
    if (listener !== undefined) return listener;
    const whom = this.stage.length > 2 ? "more than one character" : "nobody";
    throw fault(`${CHARACTERS[speaker]} is talking to ${whom}`);
  }

  private evaluate(expression: Expression, speaker: Character): Integer {
    switch (expression.kind) {
      case "constant":
        return expression.value;
      case "listener":
        return this.valueOf(this.listener(speaker));
      case "character":
        if (!this.play.cast.has(expression.character)) throw fault(notInCast(expression.character));
        return this.valueOf(expression.character);
      case "unary":
        return this.calculate(expression.operator, this.evaluate(expression.operand, speaker), 0);
      case "binary": {
        const left = this.evaluate(expression.left, speaker);
        return this.calculate(expression.operator, left, this.evaluate(expression.right, speaker));
      }
    }
  }

  protected calculate(operator: keyof typeof SMALL, a: Integer, b: Integer): Integer {
    return calculate(operator, a, b, this.session);
  }

  private valueOf(character: Character): Integer {
    const value = this.values[character];
    return Number.isNaN(value) ? this.large[character] : value;
  }

  private assign(character: Character, value: Integer): void {
    if (typeof value === "bigint") {
      const before = this.large[character];
      this.memory.claim(bytesOf(value) - (before === 0n ? 0 : bytesOf(before)));
      this.large[character] = value;
    }
    this.values[character] = typeof value === "bigint" ? Number.NaN : value;
  }

  readCharacter(): number {
    const codePoint = this.input.read();
    if (this.session.strict && isEscapedByte(codePoint)) throw fault("the input is not UTF-8");
    return codePoint;
  }

  protected readNumber(): Integer {
    if (this.input.peek() < 0) throw fault("the input ended where a number was wanted");
    const digits = this.input.readDigits(MAX_INTEGER_DIGITS);
    if (digits === "") throw fault("the input has no digit where a number was wanted");
    if (digits.length > MAX_INTEGER_DIGITS) throw tooLarge();
    this.checkDigits(digits);
    if (this.input.peek() === LINE_FEED) this.input.read();
    return bounded(BigInt(digits), this.session);
  }

  writeNumber(value: Integer): void {
    const decimal = String(value);
    this.checkDigits(decimal);
    for (let at = 0; at < decimal.length; at++) this.session.writeByte(decimal.charCodeAt(at));
    if (typeof value === "bigint") bounded(value, this.session);
  }

  private checkDigits(decimal: string): void {
    if (this.pythonic && passesPythonDigits(decimal)) {
      throw fault(TOO_MANY_DIGITS);
    }
  }

  writeCharacter(value: Integer): void {
    const code = Number(value);
    // The harness collects its output as a Python string, which may hold any surrogate.
    const allowed =
      !this.session.strict && (isEscapedByte(code) || this.session.dialect === "esolang-agentic");
    if (code < 0 || code > LAST_CODE_POINT || (code >= 0xd800 && code <= 0xdfff && !allowed)) {
      throw fault(`no character has the code ${shown(value)}`);
    }
    writeCodePoint(this.session, code);
  }
}
