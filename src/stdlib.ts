/** `esoc/stdlib` under Node, where it can also save a program, and watch the script that imports it. */
import { ProgramBuilder } from "../stdlib/helper/program.ts";
import { WHOLE } from "../stdlib/helper/whole.ts";
import { saving } from "./experiment/scripts/saving.ts";
import { watchScript } from "./experiment/scripts/takeover.ts";

export { LibraryError, Misuse, RunFailure } from "../stdlib/helper/errors.ts";

export class Program extends ProgramBuilder {
  constructor() {
    super({ ...WHOLE, parts: [...WHOLE.parts, saving] });
  }
}

watchScript(import.meta.url, "esoc/stdlib");
