/** A run from start to end: the probes, if an outside interpreter is on trial, and then the campaign. */

import type { Target } from "../../../backends/backend.ts";
import { machineOf } from "../../../runtime/brainfuck-machine.ts";
import type { Dialect } from "../../../runtime/types.ts";
import { UsageError } from "../../support/errors.ts";
import { Campaign, type Reach, type Tally } from "./campaign.ts";
import type { Skipped } from "./corpus/load.ts";
import { describe, type Finding, nameOf } from "./finding.ts";
import { onMachines } from "./lanes.ts";
import { type FuzzOptions, type Settings, settingsOf } from "./options.ts";
import { OutsideCommand } from "./outside-command.ts";
import { Panel } from "./panel.ts";
import { greet } from "./probes/greet.ts";
import { type Probed, type ProbedFault, type Profile, probe, type Trait } from "./probes/profile.ts";
import { lanesFor, rotaOf } from "./setups.ts";
import { Stopper } from "./stopper.ts";
import { checkWritable, saveFinding } from "./store.ts";

export interface FuzzReport {
  readonly seed: number;
  /** How many programs were generated. With the seed, it repeats the run. */
  readonly programs: number;
  readonly endedBy: "runs" | "time" | "signal" | "findings" | "probes";
  /** Present with `against`, unless the run ended before the probes did. */
  readonly profile?: Profile;
  readonly generators: readonly Tally[];
  /** Present if Eso programs were tried. */
  readonly reach?: Reach;
  /** The files of the corpus that were of no use. */
  readonly skipped: readonly Skipped[];
  readonly findings: readonly Finding[];
}

export async function runFuzzer(options: FuzzOptions): Promise<FuzzReport> {
  const settings = settingsOf(options);
  const { target, dialect, against, seed, jobs, timeout, out, keep } = settings;
  const stopper = new Stopper(settings.seconds, options.signal);
  const { signal } = stopper;
  const findings: Finding[] = [];
  let profile: Profile | undefined;
  let skipped: readonly Skipped[] = [];
  let campaign: Campaign | undefined;
  const onFinding = (finding: Finding): void => {
    if (out !== undefined) finding.file = saveFinding(out, finding);
    findings.push(finding);
    options.onFinding?.(finding);
  };
  await stopper.during(async () => {
    for (const folder of [out, keep]) if (folder !== undefined) checkWritable(folder);
    const lanes = await lanesFor(settings);
    skipped = lanes.skipped;
    const command =
      against === undefined ? undefined : new OutsideCommand(against, target as Target, timeout, signal);
    let probed: Probed | undefined;
    if (command) {
      const hopeless = await greet(command, target as Target, dialect as Dialect);
      probed = hopeless ?? (await profileOf(command, settings));
      profile = probed.profile;
      options.onProfile?.(profile);
      for (const fault of probed.faults.slice(0, settings.maxFindings)) onFinding(findingOf(fault, seed));
      if (hopeless || options.probeOnly) return;
    }
    const skipEso = probed !== undefined && probed.lacks.length > 0;
    if (skipEso && lanes.native.length === 0) {
      throw new UsageError(
        "compiled Eso leans on what this interpreter does otherwise; use --generator native",
      );
    }
    const found = profile?.machine && { ...profile.machine, tape: settings.tape };
    const eso = skipEso ? [] : lanes.eso.map((lane) => (found ? onMachines(lane, [found]) : lane));
    campaign = new Campaign({
      seed,
      runs: settings.runs,
      maxFindings: settings.maxFindings - findings.length,
      rota: rotaOf({ ...lanes, eso }, command !== undefined),
      avoided: probed?.avoided ?? [],
      outside: command !== undefined,
      panel: new Panel({ size: jobs, command, timeout, signal }),
      keep,
      onFinding,
      onProgress: (programs, shrinking) =>
        options.onProgress?.({ programs, findings: findings.length, shrinking }),
    });
    await campaign.run();
  });
  // A finding is saved at once, and others like it may have been counted since.
  if (out !== undefined) for (const finding of findings) if (finding.count > 1) saveFinding(out, finding);
  const programs = campaign?.programs ?? 0;
  const endedBy = stopper.cause ?? (campaign ? (programs < settings.runs ? "findings" : "runs") : "probes");
  const generators = [...(campaign?.tallies.values() ?? [])];
  const reach = generators.some((tally) => tally.language === "eso" && tally.programs > 0)
    ? campaign?.reach
    : undefined;
  return { seed, programs, endedBy, profile, generators, reach, skipped, findings };
}

async function profileOf(command: OutsideCommand, settings: Settings): Promise<Probed> {
  const [target, dialect] = [settings.target as Target, settings.dialect as Dialect];
  const probed: Probed =
    target === "wasm"
      ? { profile: { dialect, nearest: dialect, traits: [] }, faults: [], avoided: [], lacks: [] }
      : await probe(command, target, dialect, settings.jobs, machineOf(settings));
  if (command.goodStatus === 0) return probed;
  const answer = `${command.goodStatus} after a good run`;
  const status: Trait = { topic: "exit status", answer, status: "choice", expected: "0" };
  return { ...probed, profile: { ...probed.profile, traits: [...probed.profile.traits, status] } };
}

function findingOf({ trait, trial, difference }: ProbedFault, seed: number): Finding {
  const { topic, answer } = trait;
  const summary = `${topic}${topic.startsWith("`") ? "" : ":"} ${answer} (${describe(difference)})`;
  return {
    name: nameOf(trial, topic),
    summary,
    feature: topic,
    seed,
    shrunk: true,
    count: 1,
    ...trial,
    ...difference,
  };
}
