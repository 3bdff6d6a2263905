/** A kit's esolib.mjs: the helper library with the kit's parts, which also serves esolib.py. */
import { createInterface } from "node:readline";
import { CORE } from "../../../stdlib/helper/core.ts";
import type { Part, Setup } from "../../../stdlib/helper/engine.ts";
import { ProgramBuilder } from "../../../stdlib/helper/program.ts";
import { createService } from "../../../stdlib/helper/remote.ts";
import { saving } from "../../experiment/scripts/saving.ts";
import { reportBriefly, watchScript } from "../../experiment/scripts/takeover.ts";
import { messageOf } from "../../support/errors.ts";
import { print } from "../../support/streams.ts";
import { dialect, target } from "./kit.ts";
import { countRuns } from "./run-meter.ts";

export { LibraryError, Misuse, RunFailure } from "../../../stdlib/helper/errors.ts";

/** `esoc kit` declares this. Each part is bundled apart, so that a kit has no code of those that it lacks. */
declare const KIT_PARTS: readonly Part[];

const setup: Setup = {
  ...CORE,
  parts: [...CORE.parts, ...KIT_PARTS, saving],
  target,
  dialect,
  beforeRun(engine) {
    try {
      countRuns(1);
    } catch (thrown) {
      engine.fail(messageOf(thrown));
    }
  },
};

export class Program extends ProgramBuilder {
  constructor() {
    super(setup);
  }
}

if (process.argv[2] === "--serve-python") {
  const answer = createService(setup);
  createInterface({ input: process.stdin }).on("line", (request) => print(`${answer(request)}\n`));
} else {
  reportBriefly();
  watchScript(import.meta.url);
}
