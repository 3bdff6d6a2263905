import type { Interpreter } from "../interpreter.ts";
import type { Session } from "../session.ts";
import { Stop } from "../stop.ts";
import { BenchMachine } from "./bench-machine.ts";
import { parseBenchScript } from "./bench-parser.ts";
import { runCompiling } from "./compile.ts";
import { Machine } from "./machine.ts";
import { parsePlay } from "./parser.ts";
import type { ShakespeareView } from "./view.ts";

export type { CharacterView, ShakespeareView } from "./view.ts";

const MAX_PLAY_BYTES = 16 * 1024 * 1024;

function load(program: Uint8Array, session: Session): Machine | BenchMachine {
  if (program.length > MAX_PLAY_BYTES) {
    throw new Stop("compile_error", `a play may have at most ${MAX_PLAY_BYTES} bytes`);
  }
  if (session.dialect === "esolang-bench")
    return new BenchMachine(parseBenchScript(program, session), session);
  return new Machine(
    session.once("play", () => parsePlay(program, session)),
    session,
  );
}

export const shakespeare: Interpreter<ShakespeareView> = {
  language: "shakespeare",
  dialects: { standard: {}, "esolang-bench": {}, "esolang-agentic": { stepCap: 10_000_000 } },
  load,
  execute(program: Uint8Array, session: Session): void {
    const machine = load(program, session);
    if (machine instanceof Machine && !session.plain && !session.profile) runCompiling(machine);
    else machine.advance(Number.POSITIVE_INFINITY);
  },
};
