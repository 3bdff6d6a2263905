/** The mends for other languages' names of types, constants and constructors. */
import { isRepeatable, mend, replacing, rewrite, textAfter } from "../edits.ts";
import { type Advice, textOf } from "../source.ts";
import type { ExpressionOf, Name, TypeOf } from "../syntax/ast.ts";

const CONSTANTS: Readonly<Record<string, string>> = {
  True: "true",
  False: "false",
  TRUE: "true",
  FALSE: "false",
};
const TYPES: readonly (readonly [names: RegExp, name: string])[] = [
  [/^(?:[iu](?:8|16|32|64|128|size)|long|short|number|[Ii]nteger|uint)$/, "int"],
  [/^(?:str|String)$/, "string"],
  [/^[Bb]oolean$/, "bool"],
  [/^(?:HashMap|BTreeMap)$/, "Map"],
  [/^(?:HashSet|BTreeSet)$/, "Set"],
  [/^VecDeque$/, "Deque"],
];
const WIDTH = "write `int`, which has 32 bits; for larger numbers there is `BigInt`, made with `big(n)`";
const EMPTY: Readonly<Record<string, string>> = { Vec: "[]", String: '""' };

export function foreignConstant({ text, span }: Name): Advice | undefined {
  return Object.hasOwn(CONSTANTS, text) ? rewrite(span, CONSTANTS[text]) : undefined;
}

export function foreignType({ name, args, span }: TypeOf<"named">): Advice | undefined {
  if (/^(?:Vec|Array|List|vector)$/.test(name.text) && args.length === 1) {
    const element = textOf(args[0].span);
    if (element === "_") return "leave out the type, and it is inferred";
    return mend(`write \`[${element}]\``, replacing(span, `[${element}]`));
  }
  // The root of `(n as f64).sqrt() as i32` is cut to an integer, as Eso's is.
  if (name.text === "f64" && /^\)\.sqrt\(\) as (?:[iu]\d|[iu]size|int\b)/.test(textAfter(span)))
    return mend("write `int`: `sqrt` rounds down", replacing(span, "int"));
  const other = TYPES.find(([names]) => names.test(name.text))?.[1];
  if (!other) return undefined;
  if (other !== "int" || name.text === "i32") return mend(`write \`${other}\``, replacing(name.span, other));
  // Other arithmetic faults where it leaves 32 bits, but these would go on with another value.
  const dependsOnWidth = /wrapping_|rotate_|<</.test(span.file.text);
  return mend(WIDTH, replacing(name.span, dependsOnWidth ? undefined : other));
}

/** For `Vec::new()` and the like, where the first name is no type. */
export function foreignPath({ owner, name, args, span }: ExpressionOf<"path">): Advice | undefined {
  const type = owner.name.text;
  const first = args?.[0] && textOf(args[0].span);
  if (type === "std") return mend("leave out `std::`", replacing({ ...span, end: name.span.start }, ""));
  if (type === "cmp") return mend("leave out `cmp::`", replacing({ ...span, end: name.span.start }, ""));
  if (Object.hasOwn(EMPTY, type) && /^(?:new|with_capacity)$/.test(name.text) && isRepeatable(first ?? ""))
    return rewrite(span, EMPTY[type]);
  if (type === "String" && name.text === "from" && first) return rewrite(span, `to_string(${first})`);
  if (/^[iu](?:32|64|size)$/.test(type) && name.text === "from_str_radix")
    return mend("write `parse_int`", replacing({ ...span, end: name.span.end }, "parse_int"));
  if (/^(?:[iu](?:32|64|size)|int)$/.test(type) && /^(?:MAX|MIN)$/.test(name.text)) {
    const hint = `write \`INT_${name.text}\`: an \`int\` has 32 bits`;
    return mend(hint, replacing(span, /^i32|int$/.test(type) ? `INT_${name.text}` : undefined));
  }
  return undefined;
}
