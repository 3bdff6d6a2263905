import type { Interpreter, Stepper } from "../interpreter.ts";
import type { Session } from "../session.ts";
import { rulesOf } from "./dialects.ts";
import { runFast } from "./fast-machine.ts";
import { imageOf } from "./heap.ts";
import { parse } from "./parse.ts";
import { PlainMachine } from "./plain-machine.ts";
import { type UnlambdaView, viewOf } from "./view.ts";

export type { UnlambdaView };

/** A step is one application. It is profiled at the builtin that its function was made from. */
export const unlambda: Interpreter<UnlambdaView> = {
  language: "unlambda",
  dialects: { standard: {}, "esolang-bench": {} },

  execute(program: Uint8Array, session: Session): void {
    if (session.dialect === "standard" && !session.plain && !session.profile) {
      const rules = rulesOf(session.dialect, session.strict);
      const image = session.once("image", () => imageOf(parse(program, rules, session)));
      if (runFast(image, session)) return;
    }
    load(program, session).advance(Number.POSITIVE_INFINITY);
  },

  load,
};

function load(program: Uint8Array, session: Session): Stepper<UnlambdaView> {
  const rules = rulesOf(session.dialect, session.strict);
  const machine = new PlainMachine(parse(program, rules, session), rules, session);
  return {
    advance: (count) => machine.advance(count),
    offset: () => machine.operator?.offset,
    view: () => viewOf(machine),
  };
}
