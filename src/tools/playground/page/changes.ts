export interface Change {
  readonly from: number;
  readonly to: number;
  readonly insert: string;
}

/** What the formatter adds and drops. */
const LAYOUT = /[\s,;]*/y;

/** Small changes for a new layout, so that the cursor and the breakpoints keep their places. Any other is one change. */
export function changesBetween(old: string, text: string): Change[] {
  const changes: Change[] = [];
  const pastLayout = (within: string, at: number): number => {
    LAYOUT.lastIndex = at;
    return at + (LAYOUT.exec(within) as RegExpExecArray)[0].length;
  };
  let [from, start] = [0, 0];
  for (;;) {
    const [to, end] = [pastLayout(old, from), pastLayout(text, start)];
    if (old.slice(from, to) !== text.slice(start, end))
      changes.push({ from, to, insert: text.slice(start, end) });
    [from, start] = [to, end];
    if (from === old.length || old[from] !== text[start]) break;
    from++;
    start++;
  }
  let [to, end] = [old.length, text.length];
  for (; to > from && end > start && old[to - 1] === text[end - 1]; to--) end--;
  return to > from || end > start ? [...changes, { from, to, insert: text.slice(start, end) }] : changes;
}
