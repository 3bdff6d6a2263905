/** The page's charts that set groups against each other: paired differences, and score against the cap. */
import { groups as partition } from "../../groups.ts";
import type { Comparison, Group, Label } from "../summary.ts";
import { opponentOf, percent, pointRange, points, range } from "../words.ts";
import { html, type Markup } from "./html.ts";
import { languageName, type Page, panels, section } from "./sections.ts";

export function differenceSection(page: Page): Markup | false {
  const at = (difference: number): number => (difference + 1) / 2;
  const ticks = [-1, -0.5, 0, 0.5, 1].map(
    (tick) => html`<span style="left:${percent(at(tick))}">${tick > 0 && "+"}${100 * tick}</span>`,
  );
  const axis = html`<div class="row axis" aria-hidden="true"><div></div><div class="ticks">${ticks}</div></div>`;
  const chart = ({ difference, interval, better, worse }: Comparison): Markup =>
    html`<div class="track signed"><i class="bar" style="left:${percent(at(Math.min(0, difference)))};width:${percent(Math.abs(difference) / 2)}"></i><i class="whisker" style="left:${percent(at(interval.low))};width:${percent((interval.high - interval.low) / 2)}"></i></div><div class="figures"><b>${points(difference)}</b> <small>${pointRange(interval)}</small> <span>${better}:${worse}</span></div>`;
  return (
    page.differences.length > 0 &&
    section(
      "differences",
      "Paired differences",
      "In percentage points, on the problems that both sides have, with the 95% interval. The last figures count the problems that went better and worse.",
      panels(page, page.differences, chart, axis, (each) => ` vs ${opponentOf(each)}`),
    )
  );
}

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [640, 300, 52, 12, 12, 46];
/** Okabe and Ito's. A line's dashes tell it apart where colour does not. */
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
const DASHES = ["none", "7 3", "2 3", "9 3 2 3", "13 4"];

/** Each is one chart: groups that differ only in their condition and their cap, with two caps or more. */
export function sweepsOf({ groups }: Page): Group[][] {
  const capped = groups.filter((group) => group.accuracy !== null && !Number.isNaN(capOf(group)));
  const sweeps = partition(capped, ({ model, language, dialect, dataset, isolation, rules }) =>
    JSON.stringify([
      model,
      language,
      dialect,
      dataset,
      isolation,
      { ...rules, max_runs: "", submissions: "" },
    ]),
  );
  return sweeps.filter((sweep) => new Set(sweep.map(capOf)).size > 1);
}

export function capSection(page: Page): Markup | false {
  const sweeps = sweepsOf(page);
  const lead = "The share of problems solved under each cap on local runs, with 95% intervals.";
  return (
    sweeps.length > 0 &&
    section(
      "caps",
      "Score against the cap",
      lead,
      sweeps.map((sweep) => capChart(sweep, page)),
    )
  );
}

function capOf({ rules }: Group): number {
  return rules?.max_runs === "none" ? Number.POSITIVE_INFINITY : Number(rules?.max_runs);
}

/** The caps are evenly spaced, since "none" has no place on a scale. */
function capChart(sweep: readonly Group[], { layout }: Page): Markup {
  const caps = [...new Set(sweep.map(capOf))].sort((a, b) => a - b);
  const lines = partition(sweep, ({ method, rules }) => `${method} ${rules?.submissions}`);
  const step = (WIDTH - LEFT - RIGHT) / caps.length;
  const x = (cap: number): number => Math.round(LEFT + step * (caps.indexOf(cap) + 0.5));
  const y = (share: number): number => Math.round(TOP + (1 - share) * (HEIGHT - TOP - BOTTOM));
  const pen = (index: number): Markup =>
    html`stroke="${COLOURS[index % COLOURS.length]}" stroke-dasharray="${DASHES[index % DASHES.length]}"`;
  const grid = [0, 0.25, 0.5, 0.75, 1].map(
    (share) =>
      html`<path class="rule" d="M${LEFT} ${y(share)}H${WIDTH - RIGHT}"/><text x="${LEFT - 8}" y="${y(share) + 4}" text-anchor="end">${100 * share}%</text>`,
  );
  const capName = (cap: number): string => (Number.isFinite(cap) ? `${cap}` : "none");
  const ticks = caps.map(
    (cap) => html`<text x="${x(cap)}" y="${HEIGHT - BOTTOM + 19}">${capName(cap)}</text>`,
  );
  const drawn = lines.map((line, index) => {
    // Side by side, so that one interval does not hide another.
    const shift = (index - (lines.length - 1) / 2) * Math.min(7, step / (2 * lines.length));
    const stops = line
      .toSorted((a, b) => capOf(a) - capOf(b))
      .map((group) => ({ group, left: x(capOf(group)) + shift, top: y(group.accuracy ?? 0) }));
    const marks = stops.map(
      ({ group, left, top }) =>
        html`<path stroke-dasharray="none" stroke-width="1" d="M${left} ${y(group.interval.low)}V${y(group.interval.high)}"/><circle cx="${left}" cy="${top}" r="4" stroke="none" fill="${COLOURS[index % COLOURS.length]}"><title>${group.method}, cap ${capName(capOf(group))}: ${percent(group.accuracy ?? 0)} (${range(group.interval)})</title></circle>`,
    );
    return html`<g ${pen(index)}><polyline points="${stops.map(({ left, top }) => `${left},${top}`).join(" ")}"/>${marks}</g>`;
  });
  const [first] = sweep;
  const hasOneLimit = sweep.every(({ rules }) => rules?.submissions === first.rules?.submissions);
  const keys = lines.map(
    ([{ method, rules }], index) =>
      html`<span class="key"><svg width="30" height="10"><path d="M0 5H26" ${pen(index)}/></svg>${method}${!hasOneLimit && `, submissions=${rules?.submissions}`}</span>`,
  );
  const language = languageName(first.language);
  const facets = layout.varying.map((facet) => withoutCap(first)[facet]).filter(Boolean);
  return html`<div class="panel"><div class="row sweep" data-model="${first.model}" data-language="${language}"><h3>${[first.model, language, ...facets].join(" · ")}</h3><p class="legend">${keys}</p><svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="Share solved against the cap on local runs">${grid}${ticks}<text x="${(WIDTH + LEFT) / 2}" y="${HEIGHT - 6}">Local runs for each problem</text>${drawn}</svg></div></div>`;
}

function withoutCap(label: Label): Label {
  return { ...label, settings: label.settings.replace(/\b(?:max_runs|submissions)=\S+ ?/g, "").trim() };
}
