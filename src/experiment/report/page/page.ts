/** The report as one page. It loads nothing, and its policy lets only its own script run. */
import { createHash } from "node:crypto";
import { grouped } from "../../../support/format.ts";
import { quote } from "../../../support/literal.ts";
import { totalUsage } from "../../usage.ts";
import type { Report } from "../index.ts";
import { everyProblem, layoutOf } from "../layout.ts";
import type { Group, ProblemResult } from "../summary.ts";
import { clipped, describeUsage, spoken } from "../words.ts";
import { capSection, differenceSection, sweepsOf } from "./comparisons.ts";
import { html, Markup } from "./html.ts";
import { SCRIPT } from "./script.ts";
import {
  accuracySection,
  changeSection,
  errorSection,
  languageName,
  type Page,
  problemSection,
  tierSection,
} from "./sections.ts";
import { STYLE } from "./style.ts";

/** Programs share this many characters, so that the page of a whole study still opens quickly. */
const PROGRAM_BUDGET = 8_000_000;
const MAX_PROGRAM_CHARACTERS = 20_000;
const MAX_FIELD_CHARACTERS = 300;

export function renderPage(report: Report): string {
  const listed = everyProblem(report);
  const indexes = new Map(listed.map(({ problem }, index) => [problem, index]));
  const page: Page = { ...report, layout: layoutOf(report), indexOf: (problem) => indexes.get(problem) ?? 0 };
  const room = Math.min(MAX_PROGRAM_CHARACTERS, Math.ceil(PROGRAM_BUDGET / listed.length));
  const details = JSON.stringify(listed.map(({ group, problem }) => detailsOf(group, problem, room)));
  const hash = createHash("sha256").update(SCRIPT).digest("base64");
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${hash}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>esoc report</title>
<link rel="icon" href="data:,">
<style>${new Markup(STYLE)}</style>
</head>
<body>
${header(page)}
${navigation(page)}
<main>
<p id="nothing" hidden>No results match these filters.</p>
${[page.regraded && changeSection(page), accuracySection(page), capSection(page), differenceSection(page), tierSection(page), errorSection(page), problemSection(page)]}
</main>
<footer>Intervals are Wilson's, and for differences Bonett and Price's. Where a problem is counted more than once, over repeats or languages, they allow for results that tend to agree.</footer>
<dialog aria-labelledby="title"><form method="dialog"><h2 id="title"></h2><button>Close</button></form><dl></dl></dialog>
<script type="application/json" id="details">${new Markup(details.replaceAll("<", "\\u003c"))}</script>
<script>${new Markup(SCRIPT)}</script>
</body>
</html>
`.text;
}

function header({ groups, layout, warnings }: Page): Markup {
  const each = groups.filter(({ language }) => language !== "all");
  const sum = (count: (group: Group) => number): number =>
    each.reduce((total, group) => total + count(group), 0);
  const used = describeUsage(totalUsage(each));
  const ungraded = sum(({ problems, graded }) => problems.length - graded);
  const facts = [
    ["graded", grouped(sum(({ graded }) => graded))],
    ["solved", grouped(sum(({ solved }) => solved))],
    ...(ungraded > 0 ? [["not graded", grouped(ungraded)]] : []),
    ...(used ? [["tokens", used]] : []),
    ...layout.common,
  ];
  return html`<header><h1>esoc report</h1>
<dl>${facts.map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>
${warnings.length > 0 && html`<ul class="warnings">${warnings.map((warning) => html`<li>${warning}</li>`)}</ul>`}</header>`;
}

function navigation(page: Page): Markup {
  const { groups, differences, layout, regraded } = page;
  const filter = (name: string, title: string, of: (group: Group) => string): Markup | false => {
    const values = [...new Set(groups.map(of))];
    const options = values.map((value) => html`<option value="${value}">${value}</option>`);
    return (
      values.length > 1 &&
      html`<select name="${name}" aria-label="${title}" hidden><option value="">Any ${title}</option>${options}</select>`
    );
  };
  return html`<nav><div>${regraded && html`<a href="#changes">Changes</a>`}<a href="#accuracy">Accuracy</a>${sweepsOf(page).length > 0 && html`<a href="#caps">Caps</a>`}${differences.length > 0 && html`<a href="#differences">Differences</a>`}<a href="#tiers">Tiers</a><a href="#errors">Errors</a><a href="#problems">Problems</a></div>
<div>${[
    filter("model", "model", ({ model }) => model),
    filter("method", layout.method, ({ method }) => method),
    filter("language", "language", ({ language }) => languageName(language)),
  ]}</div></nav>`;
}

/** A title, and then names with their texts. */
function detailsOf(
  group: Group,
  problem: ProblemResult,
  room: number,
): [string, Record<string, string | undefined>] {
  const { id, outcome, before, attempts, tokens, place, program, failed, error } = problem;
  const short = (text: string | undefined): string | undefined =>
    text ? clipped(text, MAX_FIELD_CHARACTERS) : undefined;
  const invisible = group.language === "whitespace" && group.method !== "eso";
  const shown = program && clipped(invisible ? visibly(program) : program, room);
  const fields = {
    Run: [group.model, group.method, languageName(group.language)].join(" · "),
    Before: before && before !== outcome ? spoken(before) : undefined,
    Attempts: `${attempts}${tokens ? `, with ${grouped(tokens.prompt)} tokens in and ${grouped(tokens.completion)} out` : ""}`,
    Source: place,
    Input: failed && short(quote(failed.input)),
    Expected: failed && short(quote(failed.expected)),
    Printed: failed && short(quote(failed.output)),
    Error: short(error ?? failed?.message),
    Program: shown,
  };
  return [`${id}: ${spoken(outcome)}`, fields];
}

function visibly(whitespace: string): string {
  return whitespace.replaceAll(" ", "·").replaceAll("\t", "→").replaceAll("\n", "¶\n");
}
