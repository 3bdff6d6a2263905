/** The page's charts and tables. They are plain elements, so they reflow, print, and need no script. */
import { LANGUAGES } from "../../../../runtime/types.ts";
import { counted } from "../../../support/format.ts";
import { groups as partition } from "../../groups.ts";
import { LANGUAGE_NAMES } from "../../kit/cards/index.ts";
import type { Report } from "../index.ts";
import { describeRegrade, hasChanged, type Layout } from "../layout.ts";
import { OUTCOMES, type ReportOutcome } from "../result.ts";
import type { Group, Label, ProblemResult, Score } from "../summary.ts";
import { dollars, percent, range, spoken } from "../words.ts";
import { type Content, html, type Markup } from "./html.ts";

export interface Page extends Report {
  readonly layout: Layout;
  /** Where the script finds a problem's details. */
  readonly indexOf: (problem: ProblemResult) => number;
}

export function languageName(language: Group["language"]): string {
  return language === "all" ? "All languages" : LANGUAGE_NAMES[language];
}

export function accuracySection(page: Page): Markup {
  const ticks = [0, 25, 50, 75, 100].map((tick) => html`<span style="left:${tick}%">${tick}%</span>`);
  const axis = html`<div class="row axis" aria-hidden="true"><div></div><div class="ticks">${ticks}</div></div>`;
  const stored = page.regraded && " A diamond marks the stored score.";
  return section(
    "accuracy",
    "Accuracy",
    html`The share of graded problems that passed every test. The line is the 95% confidence interval.${stored}`,
    panels(page, page.groups, (group) => html`${intervalBar(group)}${figures(group)}`, axis, noteOn),
  );
}

function noteOn(group: Group): string {
  const flagged = group.flagged.length > 0 ? `${counted(group.flagged.length, "run")} flagged` : "";
  const notes = [flagged, group.cost === undefined ? "" : dollars(group.cost)].filter(Boolean);
  return notes.length > 0 ? ` (${notes.join(", ")})` : "";
}

export function tierSection(page: Page): Markup {
  const { tiers } = page.layout;
  const cell = (group: Group, name: string): Markup => {
    const score = group.tiers.find(({ tier }) => tier === name);
    if (!score || score.accuracy === null)
      return html`<div class="tier none" data-tier="${spoken(name)}">not graded</div>`;
    return html`<div class="tier" data-tier="${spoken(name)}"><b>${score.solved}/${score.graded}</b> <small>${dashed(range(score.interval, 0))}</small>${intervalBar(score)}</div>`;
  };
  const heads = html`<div class="row heads"><div></div><div class="tiers wide">${tiers.map((name) => html`<span>${spoken(name)}</span>`)}</div></div>`;
  return section(
    "tiers",
    "By tier",
    "Problems solved in each tier, with 95% intervals.",
    panels(
      page,
      page.groups,
      (group) => html`<div class="tiers wide">${tiers.map((name) => cell(group, name))}</div>`,
      heads,
    ),
  );
}

export function errorSection(page: Page): Markup {
  const bar = (group: Group): Markup => {
    const counts = { ...group.errors, solved: group.solved };
    const parts = OUTCOMES.filter((kind) => counts[kind]).map(
      (kind) =>
        html`<span class="${kind}" style="flex-grow:${counts[kind]}" title="${spoken(kind)}: ${counts[kind]}">${counts[kind]}</span>`,
    );
    return html`<div class="stack wide">${parts}</div>`;
  };
  return section(
    "errors",
    "Kinds of error",
    "How each problem ended: the first test that its last program failed, or why there was no program. Striped kinds are not counted in the accuracy.",
    [legend(page), panels(page, page.groups, bar)],
  );
}

export function problemSection(page: Page): Markup {
  const square = (problem: ProblemResult): Markup => {
    const mark = hasChanged(problem) && " changed";
    return html`<button class="${problem.outcome}${mark}" value="${page.indexOf(problem)}" title="${problem.id}: ${spoken(problem.outcome)}"></button>`;
  };
  const squares = (group: Group): Markup => {
    const tiers = group.tiers.map(
      ({ tier }) => html`<div>${group.problems.filter((problem) => problem.tier === tier).map(square)}</div>`,
    );
    return html`<div class="squares wide">${tiers}</div>`;
  };
  const changed =
    page.regraded && html`<span class="key"><i class="unreached changed"></i>verdict changed</span>`;
  return section(
    "problems",
    "Problems",
    "A square for each problem, tier by tier. Choose one to see its program and the test that it failed.",
    [
      legend(page, changed),
      panels(
        page,
        page.groups.filter(({ problems }) => problems.length > 0),
        squares,
      ),
    ],
  );
}

export function changeSection(page: Page): Markup {
  const change = (alike: readonly ProblemResult[]): Markup => {
    const [{ before = "solved", outcome }] = alike;
    const buttons = alike.map(
      (problem) => html`<button value="${page.indexOf(problem)}">${problem.id}</button>`,
    );
    return html`<div class="changes"><span>${key(before)} → ${key(outcome)}</span>${buttons}</div>`;
  };
  const list = ({ problems }: Group): Markup => {
    const kinds = partition(problems.filter(hasChanged), ({ before, outcome }) => `${before} ${outcome}`);
    return html`<div class="wide">${kinds.map(change)}</div>`;
  };
  const groups = page.groups.filter(({ problems }) => problems.some(hasChanged));
  return section("changes", "Changed verdicts", describeRegrade(page), panels(page, groups, list));
}

export function section(id: string, title: string, lead: Content, body: Content): Markup {
  return html`<section id="${id}"><h2>${title}</h2><p class="lead">${lead}</p>${body}</section>\n`;
}

/** A panel for each language, with a row for each group: regimes are what a reader compares. */
export function panels<Row extends Label>(
  page: Page,
  groups: readonly Row[],
  chart: (group: Row) => Markup,
  head?: Markup,
  noteOf?: (group: Row) => string,
): Content {
  return (["all", ...LANGUAGES] as const).map((language) => {
    const rows = groups
      .filter((group) => group.language === language)
      .map((group, index, all) => {
        const first = all[index - 1]?.model !== group.model && " first";
        return html`<div class="row${first}" data-model="${group.model}" data-method="${group.method}" data-language="${languageName(language)}">${label(group, page, noteOf?.(group))}${chart(group)}</div>\n`;
      });
    return rows.length > 0 && html`<div class="panel"><h3>${languageName(language)}</h3>${head}${rows}</div>`;
  });
}

function label(group: Label, { layout }: Page, note?: string): Markup {
  const facets = layout.varying
    .map((facet) => group[facet])
    .filter(Boolean)
    .join(" · ");
  return html`<div class="label"><span>${group.model}</span> <b>${group.method}</b>${note}${facets && html`<small>${facets}</small>`}</div>`;
}

function intervalBar({ accuracy, interval: { low, high }, solvedBefore, graded }: Score): Markup {
  if (accuracy === null) return html`<div class="track"></div>`;
  const before =
    solvedBefore !== undefined && html`<i class="before" style="left:${percent(solvedBefore / graded)}"></i>`;
  return html`<div class="track"><i class="bar" style="width:${percent(accuracy)}"></i><i class="whisker" style="left:${percent(low)};width:${percent(high - low)}"></i>${before}</div>`;
}

function figures({ solved, graded, accuracy, interval }: Score): Markup {
  if (accuracy === null) return html`<div class="figures"><small>not graded</small></div>`;
  return html`<div class="figures"><b>${percent(accuracy)}</b> <small>${dashed(range(interval))}</small> <span>${solved}/${graded}</span></div>`;
}

function legend({ layout }: Page, more?: Content): Markup {
  return html`<p class="legend">${key("solved")}${layout.errors.map(key)}${more}</p>`;
}

function key(kind: ReportOutcome): Markup {
  return html`<span class="key"><i class="${kind}"></i>${spoken(kind)}</span>`;
}

function dashed(text: string): string {
  return text.replace("-", "–");
}
