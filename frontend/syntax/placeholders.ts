/** Turns the format strings of other languages into `f"…"`. Each gives nothing where the meaning would change. */
import { asOperand } from "../edits.ts";

/** What goes between the braces for a value with a width, as in `{n:>5}` or `%02d`. */
export function padded(value: string, options: string): string | undefined {
  if (options === "" || options === "d") return value;
  const [, side, width] = /^([<>]|0|)([1-9]\d*)d?$/.exec(options) ?? [];
  // Zeros go after a minus sign, which only a width of 2 leaves no room to show.
  if (!width || (side === "0" && width !== "2")) return undefined;
  // With no side given, it depends on the type, which only a `d` tells.
  if (side === "" && !options.endsWith("d")) return undefined;
  const pad = side === "<" ? "pad_end" : "pad_start";
  return `${asOperand(value)}.to_string().${pad}(${width}, '${side === "0" ? "0" : " "}')`;
}

/** From Rust's and Python's `"{} and {1}"`. `literal` has its quotes. */
export function fromBraces(literal: string, values: readonly string[]): string | undefined {
  let next = 0;
  return converted(literal, values, /\{\{|\}\}|\{(\w*)(?::([^{}]*))?\}/g, ([whole, name, options], take) => {
    if (name === undefined) return whole;
    const value = /^\d*$/.test(name) ? take(name === "" ? next++ : Number(name)) : name;
    return hole(value && padded(value, options ?? ""));
  });
}

/** From C's `"%d and %s"`. `types` are the names of the values' types. */
export function fromPercents(
  literal: string,
  values: readonly string[],
  types: readonly string[],
): string | undefined {
  let next = 0;
  return converted(
    literal,
    values,
    /[{}]|%%|%([-0]?)(\d*)[lz]*(.)/g,
    ([whole, flag, width, letter], take) => {
      if (letter === undefined) return whole === "%%" ? "%" : whole + whole;
      const type = types[next];
      let value = take(next++);
      if (!value || !"diusc".includes(letter)) return undefined;
      if (letter === "c" && type === "int") value = `${asOperand(value)} as char`;
      if ("diu".includes(letter) && (type === "char" || type === "bool"))
        value = `${asOperand(value)} as int`;
      return hole(padded(value, width && (flag === "-" ? "<" : flag || ">") + width));
    },
  );
}

/** From JavaScript's template, with its backquotes. */
export function fromTemplate(template: string): string | undefined {
  const literal = `"${template.slice(1, -1).replace(/\$\{[^{}]*\}|\\.|[{}"]/g, (piece) => {
    if (piece.length > 1) return piece[0] === "$" ? piece.slice(1) : piece;
    return piece === '"' ? '\\"' : piece + piece;
  })}"`;
  return /[{}]/.test(literal) ? `f${literal}` : literal;
}

/** The text of a literal in other quotes, as a string. */
export function doubleQuoted(literal: string): string {
  return `"${literal.slice(1, -1).replace(/\\.|"/g, (piece) => (piece === '"' ? '\\"' : piece))}"`;
}

function hole(value: string | undefined): string | undefined {
  return value === undefined || value.includes("//") ? undefined : `{${value.replace(/\s*\n\s*/g, " ")}}`;
}

function converted(
  literal: string,
  values: readonly string[],
  placeholder: RegExp,
  convert: (match: string[], take: (index: number) => string | undefined) => string | undefined,
): string | undefined {
  const taken: number[] = [];
  let isExact = true;
  const text = literal.replace(placeholder, (...match: string[]) => {
    const piece = convert(match, (index) => values[taken[taken.push(index) - 1]]);
    isExact &&= piece !== undefined;
    return piece ?? "";
  });
  // A call must still be made once, and in its turn.
  const isInOrder = taken.length === values.length && taken.every((index, i) => index === i);
  if (!isExact || (!isInOrder && values.some((value, i) => value.includes("(") || !taken.includes(i))))
    return undefined;
  return /[{}]/.test(text) ? `f${text}` : text;
}
