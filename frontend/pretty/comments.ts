/** Comments keep their lines: one that starts or ends its line still does. */
import type { Comment, Part } from "./concrete.ts";
import { BLANK_LINE, BREAK_GROUPS, type Doc, NEW_LINE } from "./doc.ts";

/** Which blank lines are kept: none, all, or those after the first comment. */
export type Blanks = "none" | "all" | "inner";

export function breaksLine({ startsLine, endsLine }: Comment): boolean {
  return startsLine || endsLine;
}

export function hasComments({ before, after }: Part): boolean {
  return before.length + after.length > 0;
}

/** What goes before a part: its comments, and blank lines. */
export function leading({ before, followsBlankLine }: Part, blanks: Blanks = "none"): Doc {
  const blank = (isThere: boolean, index: number): Doc =>
    isThere && (blanks === "all" || (blanks === "inner" && index > 0)) ? BLANK_LINE : [];
  return [
    before.map((comment, index) => [
      blank(comment.followsBlankLine, index),
      written(comment, `${comment.text} `),
    ]),
    blank(followsBlankLine, before.length),
  ];
}

export function trailing({ after }: Part): Doc {
  return after.map((comment) => written(comment, ` ${comment.text}`));
}

function written({ startsLine, endsLine }: Comment, text: string): Doc {
  const ending = endsLine ? NEW_LINE : text.includes("\n") ? BREAK_GROUPS : [];
  return [startsLine ? NEW_LINE : [], { kind: "comment", text }, ending];
}

/** The part, with the comments of a token after it that is left out. */
export function absorbing(part: Part, dropped: Part): Part {
  return { ...part, after: [...part.after, ...dropped.before, ...dropped.after] };
}
