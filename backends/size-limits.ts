/** For a back end that spends code on each constant. Below these limits, time and memory grow about as the program does. */
import type { Program } from "../ir/program.ts";
import { functionsOf, walkBody } from "../ir/walk.ts";
import { Unsupported } from "./backend.ts";

/** Each element of a constant array counts as a statement, since it takes code of its own. */
const MOST_STATEMENTS = 100_000;

/** `mostText` is for all the constant text that the program prints, in bytes. */
export function checkSize(program: Program, mostText = 200_000): void {
  let [statements, bytes] = [0, 0];
  for (const func of functionsOf(program)) {
    walkBody(func.body, (statement) => {
      statements += statement.kind === "extend" ? statement.values.length : 1;
      if (statement.kind === "write_text") bytes += statement.bytes.length;
      if (statements > MOST_STATEMENTS) {
        const what = "statements and elements of constant strings and arrays";
        throw new Unsupported(`this target takes at most ${MOST_STATEMENTS} ${what}`, statement.at);
      }
      if (bytes > mostText) {
        throw new Unsupported(`this target prints at most ${mostText} bytes of constant text`, statement.at);
      }
    });
  }
}
