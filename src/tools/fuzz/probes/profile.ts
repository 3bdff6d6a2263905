/** Puts a language's probes to an outside interpreter, and to each of our dialects for comparison. */

import pMap from "p-map";
import type { BrainfuckMachine } from "../../../../runtime/brainfuck-machine.ts";
import { runWith } from "../../../../runtime/run.ts";
import { ALL_DIALECTS, type Dialect, type Language } from "../../../../runtime/types.ts";
import { loadInterpreter } from "../../../api/registry.ts";
import { bytesOf } from "../../../support/compare.ts";
import { quote } from "../../../support/literal.ts";
import type { OutsideResult } from "../../testing/outside-interpreter.ts";
import type { OutsideCommand } from "../outside-command.ts";
import { type Difference, symptomOf, type Trial } from "../trial.ts";
import { FAILS, type Probe } from "./probe.ts";
import { QUESTIONNAIRES } from "./questionnaires.ts";

export interface Trait {
  readonly topic: string;
  readonly answer: string;
  /**
   * `same` as in the dialect; a `choice` that the language leaves open; a `fault`; or `unclear`, when
   * something else that the probe uses seems to be wrong, which generated programs will show.
   */
  readonly status: "same" | "choice" | "fault" | "unclear";
  /** The dialect's answer, where that is another. */
  readonly expected?: string;
}

export interface Profile {
  /** The dialect that the interpreter is held to. */
  readonly dialect: Dialect;
  /** The dialect that answers most like it. Absent if none is near: held to any, it would have several faults. */
  readonly nearest?: Dialect;
  /** For Brainfuck: the choices that it was found to make. */
  readonly machine?: BrainfuckMachine;
  readonly traits: readonly Trait[];
}

export interface ProbedFault {
  readonly trait: Trait;
  readonly trial: Trial;
  readonly difference: Difference;
}

/** Something that compiled Eso leans on, or may, and that the interpreter does otherwise. */
export interface Lack extends Trait {
  /** The probe ended in an error, hung or printed nothing. */
  readonly fails: boolean;
}

export interface Probed {
  readonly profile: Profile;
  readonly faults: readonly ProbedFault[];
  /** The features on which it is known to differ from the dialect. */
  readonly avoided: readonly string[];
  /** Those that remain when Eso is built for the profile's machine. */
  readonly lacks: readonly Lack[];
}

const MOST_STEPS = 1_000_000;
const MOST_FAULTS_WHEN_NEAR = 1;
const SHOWN_BYTES = 40;

export async function probe(
  command: OutsideCommand,
  target: Language,
  dialect: Dialect,
  jobs: number,
  given: BrainfuckMachine = {},
): Promise<Probed> {
  const interpreter = await loadInterpreter(target);
  const dialects = [...new Set([dialect, ...ALL_DIALECTS])].filter((name) => interpreter.dialects[name]);
  const likeness = dialects.map((name) => ({ name, same: 0, faults: 0 }));
  const probes = QUESTIONNAIRES[target].probes(dialect);
  const trials = probes.map(({ program, input = "" }) => {
    return { target, dialect, program: bytesOf(program), input: bytesOf(input) };
  });
  const runs = await pMap(trials, (trial) => command.run(trial.program, trial.input), { concurrency: jobs });
  const [traits, faults, avoided] = [[] as Trait[], [] as ProbedFault[], [] as string[]];
  const lacks: Lack[] = [];
  let machine: BrainfuckMachine | undefined;
  for (const [index, each] of probes.entries()) {
    if (each.needs && avoided.includes(each.needs)) continue;
    const [trial, run] = [trials[index], runs[index]];
    const ours = dialects.map((name) =>
      runWith(interpreter, trial.program, {
        ...given,
        dialect: name,
        input: trial.input,
        limits: { steps: MOST_STEPS },
      }),
    );
    const answer = answerOf(run);
    for (const [position, tally] of likeness.entries()) {
      const theirs = answerOf(ours[position]);
      if (theirs === answer) tally.same++;
      else if (each.wrong) tally.faults++;
    }
    const trait = traitOf(each, answer, answerOf(ours[0]));
    traits.push(trait);
    const choice = each.machines && Object.hasOwn(each.machines, answer) ? each.machines[answer] : undefined;
    if (choice) machine = { ...machine, ...choice };
    const isFree =
      !choice || Object.keys(choice).every((name) => given[name as keyof BrainfuckMachine] === undefined);
    if (trait.status === "same" || (answer === each.harmless && isFree)) continue;
    if (trait.status !== "unclear") avoided.push(...(each.features ?? []));
    if ((each.compiled ?? trait.status !== "choice") && !(choice && isFree))
      lacks.push({ ...trait, fails: answer === FAILS });
    if (trait.status !== "fault") continue;
    const outputs = { expected: ours[0].output, actual: run.output, detail: run.error?.message };
    faults.push({
      trait,
      trial,
      difference: { subject: "interpreter", symptom: symptomOf(run), ...outputs },
    });
  }
  const near = likeness.filter((tally) => tally.faults <= MOST_FAULTS_WHEN_NEAR);
  const nearest = near.sort((a, b) => b.same - a.same).at(0)?.name;
  return {
    profile: { dialect, nearest, ...(machine && { machine }), traits },
    faults,
    avoided,
    lacks,
  };
}

function answerOf({ verdict, output }: Pick<OutsideResult, "verdict" | "output">): string {
  const text = Buffer.from(output).toString("latin1");
  const end = [...text].findLastIndex((character) => !" \t\r\n".includes(character)) + 1;
  return verdict === "ok" && end > 0 ? text.slice(0, end) : FAILS;
}

function traitOf({ topic, allowed, wrong }: Probe, answer: string, expected: string): Trait {
  const known = new Map(Object.entries({ ...allowed, ...wrong }));
  const meaningOf = (output: string): string =>
    known.get(output) ??
    (output === FAILS ? "fails" : `prints ${quote(Buffer.from(output.slice(0, SHOWN_BYTES), "latin1"))}`);
  if (answer === expected) return { topic, answer: meaningOf(answer), status: "same" };
  // Where the dialect itself stops with an error, no program can lean on it.
  const open = wrong === undefined || expected === FAILS;
  const status = open ? "choice" : known.has(answer) ? "fault" : "unclear";
  return { topic, answer: meaningOf(answer), status, expected: meaningOf(expected) };
}
