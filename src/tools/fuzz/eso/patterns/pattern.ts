/**
 * A pattern is a few lines in a shape that some pass looks for, or of a size that random statements never
 * reach, with holes for what is drawn. It declares all that it changes, and prints its results.
 */
import { MODULI } from "../arithmetic.ts";
import { type Code, code, featuring, infix, operand } from "../code.ts";
import { charValue, condition, intValue, ORDERINGS, value } from "../expressions.ts";
import type { EsoFeature } from "../features.ts";
import { fixed } from "../literals.ts";
import type { Scope } from "../scope.ts";
import { arrayShape, charShape } from "../shapes.ts";

export type Pattern = readonly [weight: number, needs: readonly EsoFeature[], write: (holes: Holes) => Code];

export class Holes {
  constructor(readonly scope: Scope) {}

  pick<const T>(...options: T[]): T {
    return this.scope.dice.pick(options);
  }

  between(least: number, most: number): number {
    return this.scope.dice.int(least, most);
  }

  /** From `least` to `most` pieces, with the separator between them. */
  several(least: number, most: number, piece: (index: number) => Code | string, separator = "\n"): Code {
    const pieces = this.scope.dice.list(this.between(least, most), piece);
    return { parts: pieces.flatMap((each, index) => (index > 0 ? [separator, each] : [each])) };
  }

  int(): Code {
    return operand(intValue(this.scope, 0).code);
  }

  /** A number that the compiler knows to be nearer to 0 than `limit`. */
  below(limit = this.pick(...MODULI)): Code {
    return operand(infix(this.int(), "%", fixed("int", limit)));
  }

  test(): Code {
    return condition(this.scope, 1);
  }

  char(): Code {
    return operand(charValue(this.scope, 0).code);
  }

  string(): Code {
    return operand(value(this.scope, arrayShape(charShape(this.scope.writer.chars)), 0).code);
  }

  ordering(): string {
    return this.pick(...ORDERINGS);
  }

  /** Defines a function, a global or a constant, and gives its name. */
  item(prefix: string, write: (name: string) => Code): string {
    const name = this.scope.writer.fresh(prefix);
    this.scope.writer.items.set(name, write(name));
    return name;
  }

  /** Asks for this much text at the end of the input. */
  reads(count: number): void {
    this.scope.writer.tailReads += count;
  }
}

export function written(scope: Scope, [, needs, write]: Pattern): Code {
  const head = scope.dice.chance(0.2) ? "for _ in 0..2 " : "";
  return featuring(code`${head}{\n${write(new Holes(scope))}\n}`, ...needs);
}
