import { machineFlags } from "../../runtime/brainfuck-machine.ts";
import { counted, grouped, printable, table } from "../support/format.ts";
import { quote } from "../support/literal.ts";
import type { Reach, Tally } from "../tools/fuzz/campaign.ts";
import type { Finding, FuzzOptions, FuzzReport, Replayed } from "../tools/fuzz/index.ts";
import { listingOf } from "../tools/fuzz/listing.ts";
import type { Profile } from "../tools/fuzz/probes/profile.ts";

const MOST_LINES = 40;
const MOST_LISTED = 10;
const WIDTH = 100;
const ENDINGS: Partial<Record<FuzzReport["endedBy"], string>> = {
  time: "Time ran out. ",
  signal: "Interrupted. ",
  findings: "Stopped at the most findings. ",
};

export function renderProfile({ dialect, nearest, machine, traits }: Profile): string {
  const rows = traits.map(({ topic, answer, status, expected }) => {
    const note = { same: "", choice: "a choice", fault: "A FAULT", unclear: "unclear" }[status];
    return [`  ${topic}`, answer, expected === undefined ? note : `${note} (${dialect}: ${expected})`];
  });
  const hint = nearest && nearest !== dialect ? ` To hold it to that instead, add --dialect ${nearest}.` : "";
  const verdict = nearest
    ? `Nearest dialect: ${nearest}.${hint}`
    : "No dialect is near. It may be an interpreter of another language, or of another version of this one.";
  const flags = machine ? `Its machine: ${machineFlags(machine).join(" ")}\n` : "";
  return `Profile, against the ${dialect} dialect:\n${table(rows, "l")}${verdict}\n${flags}\n`;
}

export function renderFinding(finding: Finding, { against, timeout }: FuzzOptions): string {
  const { summary, input, file, shrunk } = finding;
  const lines = listingOf(finding);
  const shown = lines.length > MOST_LINES ? [...lines.slice(0, MOST_LINES), "…"] : lines;
  const replay = ["esoc", "fuzz", "--replay", file?.replace(/^-/, "./-") ?? ""];
  if (against !== undefined && finding.subject === "interpreter") replay.push("--against", against);
  if (timeout !== undefined) replay.push("--timeout", String(timeout));
  return [
    `${placeOf(finding)}: ${summary}`,
    ...shown.map((line) => `    ${line}`),
    ...(input.length > 0 ? [`  input: ${quote(input)}`] : []),
    ...(shrunk ? [] : ["  The run ended before this was fully shrunk."]),
    `  replay: ${replay.map(shellWord).join(" ")}\n\n`,
  ].join("\n");
}

function placeOf({ subject, target, dialect, build, machine = {} }: Finding): string {
  const mode = build?.checked ? " --checked" : build?.unchecked ? " --unchecked" : "";
  const level = build ? ` -O ${build.optimize}${mode}` : "";
  const flags = [level, ...machineFlags(machine)].join(" ");
  if (subject === "interpreter") return build ? `Fault, on Eso built with${flags}` : "Fault";
  return `Fault in esoc's ${subject} (--target ${target} --dialect ${dialect}${flags})`;
}

function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export function renderSummary(report: FuzzReport): string {
  const { generators, reach, skipped, findings, programs, seed, endedBy } = report;
  const found = counted(findings.length, "finding");
  if (endedBy === "probes") return `${found} from the probes.\n`;
  const groups = findings.map(({ name, count }) => [`  ${name}`, counted(count, "program")]);
  const repeat = programs > 0 ? ` Repeat with --seed ${seed} --runs ${programs}.` : "";
  return [
    ...generators.filter((tally) => tally.programs > 0).map(renderTally),
    reach ? renderReach(reach) : "",
    skipped.length > 0 ? renderSkipped(skipped) : "",
    groups.length > 0 ? `Findings, and how many programs showed each:\n${table(groups, "lr")}` : "",
    `${ENDINGS[endedBy] ?? ""}${found} in ${counted(programs, "program")}.${repeat}\n`,
  ].join("");
}

function renderReach(reach: Reach): string {
  const pairs = Object.keys(reach);
  const never = pairs.filter((pair) => reach[pair] === 0);
  const shown = [...never.slice(0, MOST_LISTED).map((pair) => `(${pair})`), ...more(never.length)];
  const heading = `Reach: ${pairs.length - never.length} of ${pairs.length} pairs of constructs\n`;
  return heading + (never.length > 0 ? listed("never reached:", shown) : "");
}

function renderSkipped(skipped: FuzzReport["skipped"]): string {
  const lines = skipped.slice(0, MOST_LISTED).map(({ file, reason }) => `${file}: ${reason}`);
  const list = [...lines, ...more(skipped.length)].map((line) => `  ${printable(line)}\n`);
  return `Left out of the corpus:\n${list.join("")}`;
}

function more(count: number): string[] {
  return count > MOST_LISTED ? [`and ${grouped(count - MOST_LISTED)} more, which --json lists`] : [];
}

function renderTally(tally: Tally): string {
  const { generator, language, programs, discarded, partial, comparisons, features } = tally;
  const names = Object.keys(features);
  const [used, unused] = [true, false].map((wanted) => names.filter((name) => features[name] > 0 === wanted));
  const counts = [
    counted(programs, "program"),
    `${grouped(discarded)} discarded`,
    ...(partial > 0 ? [`${grouped(partial)} run on only some targets`] : []),
    `${counted(comparisons, "run")} compared`,
  ].join(", ");
  if (generator === "corpus")
    return `corpus: ${counts}\n  varied ${used.length} of ${counted(names.length, "file")}\n`;
  const exercised = listed(`exercised, ${used.length} of ${names.length}:`, used);
  return `${language}: ${counts}\n${exercised}${unused.length > 0 ? listed("not exercised:", unused) : ""}`;
}

/** Names can be commas or hold spaces, so two spaces part them. */
function listed(heading: string, names: readonly string[]): string {
  const lines = [`  ${heading}`];
  for (const name of names) {
    if (lines[lines.length - 1].length + 2 + name.length > WIDTH) lines.push("  ");
    lines[lines.length - 1] += `  ${name}`;
  }
  return `${lines.join("\n")}\n`;
}

export function renderReplays(results: readonly Replayed[]): string {
  const rows = results.map(({ file, passed, message = "" }) => [passed ? "ok" : "FAILS", file, message]);
  const failed = results.filter(({ passed }) => !passed).length;
  return `${table(rows, "l")}${counted(results.length, "finding")} replayed, ${grouped(failed)} still failing.\n`;
}
