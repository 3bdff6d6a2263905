/** `p.save`, which only a script under Node has. */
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
