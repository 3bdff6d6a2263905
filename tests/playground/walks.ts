// The playground's worker tasks, called with no browser.
import { BLANK } from "../../src/tools/playground/page/settings.ts";
import { debug, move } from "../../src/tools/playground/worker/step.ts";

/** The frame at each line that a debug run comes to, and then the last. */
export async function framesOf(source, settings, until = "any line", most = 10_000) {
  const { refusal } = await debug({ ...BLANK, source, code: new Uint8Array(0), ...settings });
  if (refusal) throw new Error(refusal);
  const frames = [];
  while (frames.length < most && !frames.at(-1)?.ending) {
    const frame = await move({ steps: Number.POSITIVE_INFINITY, until });
    if (frame.hasArrived || frame.ending) frames.push(frame);
  }
  return frames;
}

export function variablesOf({ snapshot: { locals, globals } }) {
  return [...locals, ...globals].map(({ name, value }) => `${name} = ${value}`).join("; ");
}
