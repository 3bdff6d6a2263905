import type { Cut, Reducer } from "./reducer.ts";

const TOKEN = /[.?].|#.*?(?:\n|$)|./gs;
const isFiller = (token: string): boolean => /^[\s#]/.test(token);

export const unlambdaReducer: Reducer = {
  /** Puts in an application's place one of its halves or a plain print, and in any expression's place `i`. */
  cuts(text) {
    const tokens = text.match(TOKEN) ?? [];
    const replaced = (start: number, end: number, by: readonly string[]): Cut => {
      return () => tokens.toSpliced(start, end - start, ...by).join("");
    };
    const ends: number[] = [];
    const cuts: Cut[] = [];
    for (let at = tokens.length - 1; at >= 0; at--) {
      const token = tokens[at];
      ends[at] = token === "`" ? ends[ends[at + 1]] : isFiller(token) ? ends[at + 1] : at + 1;
      if (isFiller(token)) cuts.push(replaced(at, at + 1, []));
      else if (token !== "i") cuts.push(replaced(at, ends[at], ["i"]));
      if (token !== "`") continue;
      const [middle, end] = [ends[at + 1], ends[at]];
      cuts.push(replaced(at, end, [".a"]));
      if (end - at > 3) cuts.push(replaced(at, end, ["`.ai"]));
      cuts.push(
        replaced(at, end, tokens.slice(middle, end)),
        replaced(at, end, tokens.slice(at + 1, middle)),
      );
    }
    return cuts.reverse();
  },

  features(text) {
    const featuresOf = (token: string): string[] => {
      if (isFiller(token)) return [token[0] === "#" ? "comment" : "white space"];
      if (token.length === 1) return token === "`" ? [] : [token];
      const odd = /\s/.test(token) ? ["space as a character"] : token[1] === "#" ? ["# as a character"] : [];
      return [`${token[0]}x`, ...odd];
    };
    return [...new Set((text.match(TOKEN) ?? []).flatMap(featuresOf))];
  },
};
