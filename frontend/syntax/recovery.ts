/** Where parsing starts again after a syntax error. */
import type { SourceFile } from "../source.ts";
import type { Token } from "./lexer.ts";

export const FUNCTION_WORDS = ["def", "func", "function", "fun", "proc"];
const STATEMENT_WORDS = new Set(["let", "const", "if", "while", "for", "return", "break", "continue"]);
const AFTER_INNER_BRACE = new Set(["else", "elif", ";", ")", "]", ",", "."]);

export function startsLine(file: SourceFile, tokens: readonly Token[], index: number): boolean {
  if (index === 0 || index >= tokens.length) return true;
  return file.text.slice(tokens[index - 1].end, tokens[index].start).includes("\n");
}

/** Whether the token opens something that only the top level can hold. */
export function opensItem(tokens: readonly Token[], index: number): boolean {
  const word = tokens[index]?.text;
  if (word === "import") return tokens[index + 1]?.text[0] === '"';
  if (word === "enum") return tokens[index + 1]?.kind === "name";
  return (word === "fn" || word === "struct") && /^\w/.test(tokens[index + 1]?.text ?? "");
}

export function isInFirstColumn(file: SourceFile, token: Token): boolean {
  return token.start === 0 || file.text[token.start - 1] === "\n";
}

/** The index of the first token after the statement that began at `start` and went wrong at `failed`. */
export function afterStatement(
  file: SourceFile,
  tokens: readonly Token[],
  start: number,
  failed: number,
): number {
  const isDo = tokens[start].text === "do";
  const endsAtBlock = tokens[start].text === "for" && tokens[start + 1]?.text === "(";
  let braces = 0;
  let brackets = 0;
  for (let index = start; index < tokens.length; index++) {
    const { text } = tokens[index];
    if (index >= failed && index > start) {
      if (opensItem(tokens, index) && isInFirstColumn(file, tokens[index])) return index;
      if (braces === 0 && STATEMENT_WORDS.has(text) && startsLine(file, tokens, index)) return index;
    }
    if (text === "{") braces++;
    else if (text === "[") brackets++;
    else if (text === "]") brackets--;
    else if (text === "}") {
      if (braces === 0) return Math.max(index, start + 1);
      braces--;
      const goesOn = isDo || AFTER_INNER_BRACE.has(tokens[index + 1]?.text);
      if (braces === 0 && index >= failed && !goesOn) return index + 1;
    } else if (text === ";" && braces === 0 && index >= failed) {
      if (tokens[start].text === "if" && tokens[index + 1]?.text === "else") continue;
      if ((brackets <= 0 && !endsAtBlock) || startsLine(file, tokens, index + 1)) return index + 1;
    }
  }
  return tokens.length;
}

/** The same for a top-level item. */
export function afterItem(file: SourceFile, tokens: readonly Token[], start: number, failed: number): number {
  // The methods of a class are part of the one mistake.
  const holdsMethods = ["impl", "class", "trait"].includes(tokens[start].text);
  let braces = 0;
  for (let index = Math.max(failed, start + 1); index < tokens.length; index++) {
    const { text } = tokens[index];
    braces += Number(text === "{") - Number(text === "}");
    if (opensItem(tokens, index) && !(holdsMethods && braces > 0)) return index;
    const opens = text === "let" || text === "const" || FUNCTION_WORDS.includes(text);
    if (opens && isInFirstColumn(file, tokens[index])) return index;
  }
  return tokens.length;
}

/** The first `{` among these tokens whose `}` stands too far left, and so was meant for an outer one. */
export function unclosedBrace(
  file: SourceFile,
  tokens: readonly Token[],
  start: number,
  end: number,
): Token | undefined {
  const open: { token: Token; indent: number }[] = [];
  let indent = 0;
  for (let index = start; index < end; index++) {
    const token = tokens[index];
    if (startsLine(file, tokens, index)) indent = file.locate(token.start).column;
    if (token.text === "{") open.push({ token, indent });
    const partner = token.text === "}" ? open.pop() : undefined;
    if (partner && indent < partner.indent) return partner.token;
  }
  return undefined;
}
