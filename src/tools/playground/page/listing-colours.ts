/** Colours for each target's text. */
import type { Extension } from "@codemirror/state";
import { Decoration, EditorView, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import type { Product, Tab } from "../protocol.ts";

/** The name of the group that matches is the class. */
const PATTERNS: Readonly<Record<Tab, RegExp>> = {
  brainfuck: /(?<keyword>[[\]]+)|(?<string>[.,]+)/g,
  befunge98: /(?<string>'.|[.,~&])|(?<keyword>[<>^v_|#@;]+)|(?<number>[\da-f]+)/g,
  whitespace:
    /(?<space>·+)|(?<tab>→+)|(?<feed>↵+)|(?<keyword>label)|(?<call>@\d*)|(?<number>-?\d+)|(?<comment>;.*)/g,
  shakespeare: /(?<keyword>^(?:Act|Scene) .*)|(?<comment>\[.*?\])|(?<call>^[A-Z][\w ]*:)/g,
  unlambda: /(?<string>(?:[.?].)+)|(?<keyword>[cde@|])/g,
  wasm: /(?<string>".*")|(?<comment>\(;.*?;\))|(?<call>\$[\w.]+)|(?<keyword>(?<=\()\w+|\b(?:block|loop|if|else|end|br|br_if|call|return)\b)|(?<number>-?\b\d+\b)/g,
  ir: /(?<comment>@\d+:\d+|^ *source .*)|(?<string>".*")|(?<call>[$#'][\w.]+)|(?<keyword>\b(?:fn|global|array|local|if|else|block|loop|each|exit|call|return|halt)\b)|(?<number>-?\b\d+\b)/g,
};

const WRAPPED: Partial<Record<Tab, string>> = {
  brainfuck: "dense",
  unlambda: "dense",
  shakespeare: "prose",
};

/** A dense page has a thousand coloured runs, which take too long to draw at each jump of a scroll bar. */
const MOST_DENSE_COLOURED = 50_000;

export function coloursOf({ tab, text }: Product): Extension {
  const decorator = new MatchDecorator({
    regexp: PATTERNS[tab],
    decoration: ({ groups = {} }) =>
      Decoration.mark({ class: Object.keys(groups).find((name) => groups[name]) }),
  });
  const colours = ViewPlugin.define(
    (view) => ({
      marks: decorator.createDeco(view),
      update(update: ViewUpdate) {
        this.marks = decorator.updateDeco(update, this.marks);
      },
    }),
    { decorations: ({ marks }) => marks },
  );
  const wrapping = WRAPPED[tab];
  return [
    wrapping === "dense" && text.length > MOST_DENSE_COLOURED ? [] : colours,
    wrapping ? [EditorView.lineWrapping, EditorView.contentAttributes.of({ class: wrapping })] : [],
  ];
}
