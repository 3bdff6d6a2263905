/** A habit is a shape of tokens that another language has, with what to say of it and how to mend it. */
import { filled, mend, replacing, rewriting } from "../../edits.ts";
import type { Change, Problem } from "../../source.ts";
import type { Found, Fragments } from "../fragments.ts";

/** The new text for what was found, or changes of its own. Nothing where the meaning is in doubt. */
export type Mend = (found: Found, code: Fragments) => string | readonly (Change | undefined)[] | undefined;

/** `$name` stands for a part of the shape. New text that opens with `= ` is an expression, and may get brackets. */
export type Habit = readonly [shape: string, message: string, hint: string, mend?: string | Mend];

export function findHabit(
  habits: readonly Habit[],
  code: Fragments,
  start: number,
  failed: number,
): Problem | undefined {
  for (const [shape, message, hint, how] of habits) {
    const found = code.search(shape, start, failed);
    if (!found) continue;
    const fill = (template: string): string => filled(template, (name) => found.parts[name]);
    const result = typeof how === "function" ? how(found, code) : how && fill(how);
    const changes = typeof result === "object" ? result : [changeTo(result, found)];
    const place = shape.includes("@") ? Math.min(failed, found.to - 1) : start;
    return { span: code.span(place), message: fill(message), hint: mend(fill(hint), ...changes) };
  }
  return undefined;
}

function changeTo(text: string | undefined, { span }: Found): Change | undefined {
  return text?.startsWith("= ") ? rewriting(span, text.slice(2)) : replacing(span, text);
}
