/**
 * Names for labels, shortest first. A label is any string of bits, but some published interpreters read it as a
 * number, fail on the empty one, or find labels by searching the text for L S S with no T before it.
 */

export function* shortestLabels(): Generator<string, never> {
  for (let number = 1; ; number++) yield number.toString(2).slice(1);
}

/** Each starts with 1, so they differ as numbers too. None is what such a search takes for a label in `program`. */
export function* portableLabels(program: string): Generator<string, never> {
  const lookalikes = Array.from(program.matchAll(/(?<!\t)\n {2}(\t[ \t]*)/g), ([, name]) => name);
  const taken = new Set(lookalikes.map((name) => name.replaceAll(" ", "0").replaceAll("\t", "1")));
  for (let number = 1; ; number++) if (!taken.has(number.toString(2))) yield number.toString(2);
}

/** Whether such a search misses a label after this text. A spare label between them mends that. */
export function hidesLabel(before: string): boolean {
  return before.endsWith("\t");
}
