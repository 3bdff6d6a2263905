import type { Interpreter } from "../interpreter.ts";
import type { Session } from "../session.ts";
import { Stop } from "../stop.ts";
import { BenchMachine } from "./bench-machine.ts";
import { parseBenchScript } from "./bench-parser.ts";
import { runCompiling } from "./compile.ts";
import { Machine } from "./machine.ts";
import { parsePlay } from "./parser.ts";
import { Spl2cMachine } from "./spl2c-machine.ts";
import { parseSpl2cPlay } from "./spl2c-parser.ts";
import type { ShakespeareView } from "./view.ts";

export type { CharacterView, ShakespeareView } from "./view.ts";

const MAX_PLAY_BYTES = 16 * 1024 * 1024;

function load(program: Uint8Array, session: Session): Machine | BenchMachine {
  if (program.length > MAX_PLAY_BYTES) {
    throw new Stop("compile_error", `a play may have at most ${MAX_PLAY_BYTES} bytes`);
  }
  if (session.dialect === "esolang-bench")
    return new BenchMachine(parseBenchScript(program, session), session);
  const isSpl2c = session.dialect === "spl2c";
  const play = session.once("play", () => (isSpl2c ? parseSpl2cPlay : parsePlay)(program, session));
  return new (isSpl2c ? Spl2cMachine : Machine)(play, session);
}

export const shakespeare: Interpreter<ShakespeareView> = {
  language: "shakespeare",
  dialects: { standard: {}, "esolang-bench": {}, "esolang-agentic": { stepCap: 10_000_000 }, spl2c: {} },
  load,
  execute(program: Uint8Array, session: Session): void {
    const machine = load(program, session);
    if (machine instanceof Machine && !session.plain && !session.profile) runCompiling(machine);
    else machine.advance(Number.POSITIVE_INFINITY);
  },
};
