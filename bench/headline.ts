/** The README's figures. */
import { LANGUAGES } from "../runtime/types.ts";
import { LANGUAGE_NAMES } from "../src/experiment/kit/cards/index.ts";
import { grouped } from "../src/support/format.ts";
import type { AllFigures, Figures } from "./figures.ts";
import { markdownTable } from "./page.ts";
import { PEERS, type Peer } from "./peers.ts";

export function headline(figures: AllFigures): string {
  const rows = LANGUAGES.flatMap((target) => {
    const { speed, size } = figures[target] ?? {};
    if (!speed || !size) return [];
    const peer = PEERS.find((each) => each.target === target);
    const means = [speed.bytes, speed.steps, size.bytes, size.steps].map(grouped);
    return [[LANGUAGE_NAMES[target], ...means, peer ? beside(peer, speed) : "None found"]];
  });
  const heading = ["Target", "Bytes", "Steps", "`-O size`: bytes", "Steps", "The best peer"];
  return markdownTable([heading, ...rows], "lrrrrl");
}

function beside({ problems, bytes, steps, passed }: Peer, { six }: Figures): string {
  const theirs = `${grouped(bytes)} bytes${steps ? ` and ${grouped(steps)} steps` : ""}`;
  if (problems === "all 80") return `${theirs}${passed ? `, right on ${passed} of the 80` : ""}`;
  return `On six problems, ${theirs} to our ${grouped(six.bytes)}${steps ? ` and ${grouped(six.steps)}` : ""}`;
}
