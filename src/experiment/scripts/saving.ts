/** `p.save`, which only a script under Node has. */
import { CallGraph } from "../../../ir/analysis/call-graph.ts";
import { LANGUAGES } from "../../../runtime/types.ts";
import type { Part } from "../../../stdlib/helper/engine.ts";
import { dialectOfFile, EXTENSIONS, targetOfFile } from "../../api/names.ts";
import { messageOf } from "../../support/errors.ts";
import { writeAtomically } from "../../support/files/write.ts";

export const saving: Part = {
  save(engine, given, options) {
    const usual = LANGUAGES.find((language) => language === engine.setup.target);
    const path = given ?? (usual && `answer${EXTENSIONS[usual]}`);
    const named = LANGUAGES.find((language) => language === targetOfFile(String(path)));
    if (typeof path !== "string" || !named) {
      const example = `answer${EXTENSIONS[usual ?? "brainfuck"]}`;
      return engine.fail(
        `\`save\` needs a file name with its language's extension, as in \`p.save("${example}")\``,
      );
    }
    const program = engine.program();
    if (!new CallGraph(program).effectsOf(program.main).output) {
      const print = engine.spell("p.print(x)", "print(x)");
      engine.fail(
        `this program prints nothing. Write \`${print}\` for its answer, before \`p.save\` and any \`p.run\``,
      );
    }
    const isPlain = options === undefined || typeof options === "object";
    const chosen = isPlain ? { dialect: dialectOfFile(path), ...options } : options;
    const code = engine.call("emitBytes", [named, chosen]) as Uint8Array;
    try {
      return writeAtomically(path, code);
    } catch (thrown) {
      return engine.fail(messageOf(thrown));
    }
  },
};
