/** Moves a run a little at a time. */
import { countUpTo } from "../../../../frontend/source.ts";
import type { Language } from "../../../../runtime/types.ts";
import { loadInterpreter } from "../../../api/registry.ts";
import { lower } from "../../../api/source.ts";
import { CompileError } from "../../../support/errors.ts";
import { debugPrograms } from "../debug/follower.ts";
import { instrument } from "../debug/instrument.ts";
import type { Arrival } from "../debug/source-run.ts";
import { optionsOf } from "../flags.ts";
import type { Move, Tasks } from "../protocol.ts";
import { MachineWalk } from "./machine-walk.ts";
import { SourceWalk } from "./source-walk.ts";
import { compile } from "./translate.ts";
import type { Walk } from "./walk.ts";

const FRAME_MILLISECONDS = 25;
const STEPS_BETWEEN_CLOCKS = 64;

let walk: Walk;

export const load: Tasks["load"] = async (subject) => {
  walk = new MachineWalk(await loadInterpreter(subject.tab as Language), subject);
  return walk.frame();
};

export const debug: Tasks["debug"] = async (job) => {
  const { tab } = job;
  const lowered = await lower(job.source);
  if (tab === "ir" || tab === "wasm") {
    walk = new SourceWalk(job, lowered, instrument(lowered).reporting);
    return {};
  }
  const { marking, reporting } = await debugPrograms(lowered, { ...optionsOf(job), target: tab });
  try {
    const build = await compile(marking, job);
    walk = new MachineWalk(await loadInterpreter(tab), { ...job, ...build }, reporting);
    return { build };
  } catch (thrown) {
    // The marks may take a program past the target's limit of size.
    if (!(thrown instanceof CompileError)) throw thrown;
    walk = new SourceWalk(job, lowered, reporting);
    return { refusal: thrown.diagnostics[0].message };
  }
};

export const move: Tasks["move"] = async (move) => {
  if (move === "back") walk = walk.back();
  const hasArrived = move !== "back" && advanceForOneFrame(move);
  return { ...(await walk.frame()), hasArrived };
};

function advanceForOneFrame({ steps, until }: Move): boolean {
  const deadline = performance.now() + FRAME_MILLISECONDS;
  const breakpoints = until !== "any line" && new Set(until.map(lineForBreakpoint));
  const stopsAt = ({ line, isReturn }: Arrival): boolean =>
    !breakpoints || (!isReturn && breakpoints.has(line));
  for (let done = 1; done <= steps && !walk.ending; done++) {
    const arrival = walk.step();
    if (arrival && stopsAt(arrival)) return true;
    if (done % STEPS_BETWEEN_CLOCKS === 0 && performance.now() > deadline) break;
  }
  return false;
}

/** On a line where no statement starts, a breakpoint stands for the next one. */
function lineForBreakpoint(line: number): number {
  return walk.lines ? walk.lines[countUpTo(walk.lines, line - 1)] : line;
}
