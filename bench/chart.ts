/** Bytes and steps beside the peers', as dots on two logarithmic scales. */
import { grouped } from "../src/support/format.ts";
import type { Comparison } from "./comparison.ts";

const ROW = 19;
const LABEL_WIDTH = 170;
const DECADE = 48;
const [FIRST_DECADE, LAST_DECADE] = [2, 7];
const PANEL_WIDTH = (LAST_DECADE - FIRST_DECADE) * DECADE + 90;
const TOP = 56;
const TICKS = ["1", "10", "100", "1k", "10k", "100k", "1M", "10M"];
const FIELDS = ["bytes", "steps"] as const;
const [OURS, THEIRS, INK, RULE] = ["#0b62c4", "#7a828c", "#1f2328", "#e3e6ea"];

export function chartOf(comparisons: readonly Comparison[]): string {
  const xOf = (panel: number, decades: number): number =>
    Math.round(LABEL_WIDTH + panel * PANEL_WIDTH + Math.max(0, decades - FIRST_DECADE) * DECADE);
  const marks: string[] = [];
  let y = TOP;
  for (const { title, entries } of comparisons) {
    y += ROW / 2;
    marks.push(text(12, y, title, 'font-weight="bold"'));
    for (const entry of entries) {
      y += ROW;
      const colour = entry.name.startsWith("esoc") ? OURS : THEIRS;
      marks.push(text(24, y, entry.name, colour === OURS ? `fill="${OURS}"` : ""));
      for (const [panel, field] of FIELDS.entries()) {
        const value = entry[field];
        if (value === undefined) continue;
        const x = xOf(panel, Math.log10(value));
        marks.push(
          `<circle cx="${x}" cy="${y - 4}" r="5" fill="${colour}"/>`,
          text(x + 9, y, grouped(value)),
        );
      }
    }
    y += ROW;
  }
  const axes = FIELDS.flatMap((field, panel) => [
    text(xOf(panel, 0), 20, `Mean ${field} (log scale; fewer is better)`, 'font-weight="bold"'),
    ...TICKS.flatMap((tick, decades) => {
      if (decades < FIRST_DECADE) return [];
      const x = xOf(panel, decades);
      return [
        `<path d="M${x} ${TOP - 10}V${y - 10}" stroke="${RULE}"/>`,
        text(x, TOP - 15, tick, 'text-anchor="middle"'),
      ];
    }),
  ]);
  const width = LABEL_WIDTH + FIELDS.length * PANEL_WIDTH;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${y}" viewBox="0 0 ${width} ${y}" font-family="sans-serif" font-size="12" fill="${INK}">`,
    "<title>Bytes and steps of esoc's output, beside its peers'</title>",
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...axes,
    ...marks,
    "</svg>\n",
  ].join("\n");
}

function text(x: number, y: number, content: string, attributes = ""): string {
  return `<text x="${x}" y="${y}"${attributes && ` ${attributes}`}>${content}</text>`;
}
