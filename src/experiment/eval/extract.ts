/** Finds the program in a reply. White space is code in three of the languages, so little is trimmed. */
import type { Dialect, Language } from "../../../runtime/types.ts";
import { disassemble } from "../../../runtime/whitespace/parse.ts";

export type Written = Language | "eso";
type Labelled = Written | "python";

interface Block {
  readonly label: string;
  readonly body: string;
}

const LABELS: Readonly<Record<Labelled, RegExp>> = {
  brainfuck: /^(?:brainf\S*|bf|b)$/i,
  befunge98: /^(?:(?:be)?funge(?:-?9[38])?|b9[38]|bf)$/i,
  whitespace: /^(?:whitespace|ws)$/i,
  shakespeare: /^(?:shakespeare|spl)$/i,
  unlambda: /^(?:unlambda|unl)$/i,
  eso: /^eso$/i,
  python: /^py(?:thon3?)?$/i,
};

const OPENING = /^( {0,8})(`{3,}|~{3,})[ \t]*(?:([a-z][\w#+*-]*)(?: [\w ="'.-]{0,80})?)?\r?\n$/i;
const ONE_LINE = /^\s*```([^\n]+)```\s*$/;
const NAME_LINE = /^(?:language: *)?([\w-]{4,20})(?: programming language)?(?: code)?:? *\r?\n/i;

/** The program, or "" if the reply has none. */
export function extractProgram(reply: string, language: Labelled, dialect: Dialect): string {
  const answer = withoutThoughts(reply);
  // Unlambda's backticks can look like a fence.
  if (language === "unlambda" && isOneExpression(answer)) return answer;
  const code = chooseBlock(blocksOf(answer, language), language)?.body ?? unfenced(answer, language);
  if (language === "whitespace") return /\t|\S/.test(code) ? withoutSpareLineFeeds(code, dialect) : "";
  // Befunge never leaves an empty first row.
  return code.slice(code.lastIndexOf("\n", code.search(/\S|$/)) + 1).replace(/^\s*$/, "");
}

/** Local servers leave a reasoning model's thoughts in the reply. */
export function withoutThoughts(reply: string): string {
  const end = /<\/think>(?:\r?\n\r?\n)?/.exec(reply);
  return end ? reply.slice(end.index + end[0].length) : reply;
}

function blocksOf(answer: string, language: Labelled): Block[] {
  const blocks: Block[] = [];
  let open: { indent: RegExp; fence: string; label: string; body: string } | undefined;
  for (const line of answer.split(/(?<=\n)/)) {
    if (!open) {
      const [, spaces, fence, label = ""] = OPENING.exec(line) ?? [];
      if (fence) open = { indent: new RegExp(`^ {0,${spaces.length}}`), fence, label, body: "" };
    } else if (line.trim().length >= open.fence.length && !line.trim().replaceAll(open.fence[0], "")) {
      // A Whitespace program may end on the fence's own line.
      const rest = language === "whitespace" ? line.slice(0, line.indexOf(open.fence)) : "";
      blocks.push({ label: open.label, body: open.body + rest });
      open = undefined;
    } else {
      open.body += language === "whitespace" ? line : line.replace(open.indent, "");
    }
  }
  if (!open || (open.body.trim() === "" && !open.body.includes("\t"))) return blocks;
  const end = open.body.trimEnd().endsWith(open.fence) ? open.body.lastIndexOf(open.fence) : undefined;
  return [...blocks, { label: open.label, body: open.body.slice(0, end) }];
}

/** A model that corrects itself ends on its answer. Without labels, the other blocks are mostly sample output. */
function chooseBlock(blocks: readonly Block[], language: Labelled): Block | undefined {
  const labelled = blocks.findLast(({ label }) => LABELS[language].test(label));
  const size = ({ body }: Block): number => (language === "whitespace" ? body.split("\t") : body).length;
  return labelled ?? blocks.toSorted((a, b) => size(a) - size(b)).at(-1);
}

function unfenced(answer: string, language: Labelled): string {
  const [line, name] = NAME_LINE.exec(answer) ?? [];
  if (line && LABELS[language].test(name)) return answer.slice(line.length);
  return ONE_LINE.exec(answer)?.[1] ?? answer;
}

function isOneExpression(text: string): boolean {
  let wanted = 1;
  for (const [token] of text.matchAll(/[.?].|#[^\n]*|\S/gsu)) {
    if (token.startsWith("#")) continue;
    if (wanted === 0 || !/^[`.?skivrdce@|]/i.test(token)) return false;
    wanted += token === "`" ? 1 : -1;
  }
  return wanted === 0;
}

/** The line feed before a closing fence may or may not be code. It is not if it starts an instruction. */
function withoutSpareLineFeeds(code: string, dialect: Dialect): string {
  const shorter = code.replace(/\r?\n$/, "");
  const parses = (text: string): boolean => !disassemble(new TextEncoder().encode(text), dialect).error;
  return [code, shorter, shorter.replace(/\r?\n$/, "")].find(parses) ?? code;
}
