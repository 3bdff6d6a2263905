import type { Interpreter } from "../interpreter.ts";
import type { Session } from "../session.ts";
import { Befunge93Machine } from "./befunge93.ts";
import { FungeMachine } from "./funge.ts";
import type { Befunge98View, Machine } from "./machine.ts";
import { TorusMachine } from "./torus.ts";
import { TORUS_RULES } from "./torus-rules.ts";

export type { Befunge98View };

function load(program: Uint8Array, session: Session): Machine {
  const rules = TORUS_RULES[session.dialect];
  if (rules) return new TorusMachine(program, session, rules);
  return new (session.dialect === "befunge93" ? Befunge93Machine : FungeMachine)(program, session);
}

export const befunge98: Interpreter<Befunge98View> = {
  language: "befunge98",
  dialects: { standard: {}, ...TORUS_RULES, befunge93: {} },
  execute: (program, session) => void load(program, session).advance(Number.POSITIVE_INFINITY),
  load,
};
