/** Python's `n // 2` opens a comment, which swallows the rest of the statement. */
import { isRepeatable, textAfter } from "../edits.ts";
import type { Problem, Span } from "../source.ts";
import { Fragments } from "./fragments.ts";
import { tokenize } from "./lexer.ts";

const MESSAGE = "`//` starts a comment, and does not divide";
const HINT = "write `div_floor(a, b)`, or `a / b` if neither is negative; or put a `;` before a comment";

/** For a statement that stops short before the token `next`. */
export function explainFloorDivision(code: Fragments, start: number, next: number): Problem | undefined {
  const { file, tokens } = code;
  const last = tokens[next - 1];
  const found = last && /^ *(\/\/=?)(.*)/.exec(file.text.slice(last.end, last.end + 400));
  if (!found || !/[\w)\]]$/.test(last.text)) return undefined;
  const [whole, mark, text] = found;
  const end = last.end + whole.length;
  const span = { file, start: end - text.length - mark.length, end: end - text.length };
  const rest = new Fragments(file, tokenize({ file, start: span.end, end }).tokens);
  const right = rest.search(mark === "//" ? "-? $divisor:operand" : "$divisor:expr", 0, 0);
  const left = code.search("$dividend:term @", start, next);
  if (!left || !right || /^print/.test(left.parts.dividend)) return undefined;
  if (!/^(?:[-+*/%<>=!&|,;:)\]{}]|$)/.test(rest.at(right.to))) return undefined;

  // A `-` that follows an operand subtracts, and so is no part of the dividend.
  const follows = /[\w)\]]$/.test(code.at(left.from - 1)) && tokens[left.from - 1].kind !== "keyword";
  const from = left.from + Number(code.at(left.from) === "-" && follows);
  const dividend = code.text(from, next);
  // It is code, and no comment, if it ends the statement or closes a bracket.
  const isCode = /^[;{}:]$/.test(rest.at(rest.tokens.length - 1)) || rest.find(0, ")", "]") !== undefined;
  if (mark === "//" ? !isCode : !isRepeatable(dividend)) return { span, message: MESSAGE, hint: HINT };
  const call = `div_floor(${dividend}, ${rest.text(0, right.to)})`;
  const place = { file, start: tokens[from].start, end: right.span.end };
  const changes = [{ span: place, text: mark === "//" ? call : `${dividend} = ${call}` }];
  return { span, message: MESSAGE, hint: { hint: HINT, changes } };
}

/** The same for a whole expression that ends its block, and so needed no `;`. */
export function floorDivisionAfter(span: Span): Problem | undefined {
  if (!/^ *\/\//.test(textAfter(span))) return undefined;
  const { tokens } = tokenize(span);
  return explainFloorDivision(new Fragments(span.file, tokens), 0, tokens.length);
}
