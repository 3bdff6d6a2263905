/** Eso for CodeMirror: colours and indentation. */
import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

const KEYWORDS = "as break const continue else fn for if import in let return struct while".split(" ");
/** These are keywords only where they begin their construct. */
const OPENERS: Readonly<Record<string, RegExp>> = {
  enum: /^\s+\w/,
  loop: /^\s*\{/,
  match: /^\s+[\w(["'!-].*\{/,
};
const TYPES = ["int", "char", "bool", "string"];

interface State {
  inComment: boolean;
  depth: number;
  /** For each `f"…"` that is open: the depth of its text. Deeper than that is an expression in it. */
  formats: readonly number[];
}

function token(stream: StringStream, state: State): string | null {
  // A string stands on one line.
  if (stream.sol() && state.formats.length > 0) [state.depth, state.formats] = [state.formats[0], []];
  if (state.formats.at(-1) === state.depth) return formatText(stream, state);
  if (state.inComment || stream.match("/*")) {
    state.inComment = !stream.match(/^.*?\*\//);
    if (state.inComment) stream.skipToEnd();
    return "comment";
  }
  if (stream.eatSpace()) return null;
  if (stream.match(/^\/\/.*/)) return "comment";
  if (stream.match('f"')) {
    state.formats = [...state.formats, state.depth];
    return "string";
  }
  if (stream.match(/^(["'])(?:\\.|(?!\1).)*\1?/)) return "string";
  if (stream.match(/^(?:\d\w*|(?:true|false)\b)/)) return "number";
  if (stream.match(/^\w+/)) {
    const word = stream.current();
    if (KEYWORDS.includes(word) || (Object.hasOwn(OPENERS, word) && stream.match(OPENERS[word], false)))
      return "keyword";
    if (TYPES.includes(word) || /^[A-Z].*[a-z]/.test(word)) return "typeName";
    return stream.match(/^\s*\(/, false) ? "variableName.function" : "variableName";
  }
  const mark = stream.next() ?? "";
  if ("([{".includes(mark)) state.depth++;
  if (")]}".includes(mark)) state.depth = Math.max(0, state.depth - 1);
  return null;
}

function formatText(stream: StringStream, state: State): string | null {
  if (stream.match(/^(?:\\.?|\{\{|[^"\\{])+/)) return "string";
  if (stream.next() === "{") {
    state.depth++;
    return null;
  }
  state.formats = state.formats.slice(0, -1);
  return "string";
}

const language = StreamLanguage.define<State>({
  startState: () => ({ inComment: false, depth: 0, formats: [] }),
  token,
  indent: ({ depth }, after, { unit }) => Math.max(0, depth - Number(/^[)\]}]/.test(after))) * unit,
  languageData: {
    commentTokens: { line: "//", block: { open: "/*", close: "*/" } },
    indentOnInput: /^\s*[)\]}]$/,
  },
});

const colours = HighlightStyle.define([
  { tag: tags.comment, class: "comment" },
  { tag: tags.keyword, class: "keyword" },
  { tag: tags.string, class: "string" },
  { tag: tags.number, class: "number" },
  { tag: tags.typeName, class: "type" },
  { tag: tags.function(tags.variableName), class: "call" },
]);

export const eso: Extension = [language, syntaxHighlighting(colours)];
