/** The grader of an exported task, in one file beside its session: `serve HOST PORT`, or `export`. */
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { befunge98 } from "../../../runtime/befunge98/index.ts";
import { brainfuck } from "../../../runtime/brainfuck/index.ts";
import { runWith } from "../../../runtime/run.ts";
import { shakespeare } from "../../../runtime/shakespeare/index.ts";
import { unlambda } from "../../../runtime/unlambda/index.ts";
import { whitespace } from "../../../runtime/whitespace/index.ts";
import { SessionRecord } from "../../experiment/harness/record.ts";
import { resultRows, resultsText } from "../../experiment/harness/rows.ts";
import { startGrader } from "../../experiment/harness/server.ts";
import { print } from "../../support/streams.ts";

const INTERPRETERS = { brainfuck, befunge98, whitespace, shakespeare, unlambda };

const folder = dirname(fileURLToPath(import.meta.url));
const record = new SessionRecord(folder, async ({ language, program, ...options }) =>
  runWith(INTERPRETERS[language], program, options),
);
const [action, host, port] = process.argv.slice(2);
if (action === "serve") {
  print(`${(await startGrader(record, { host, port: Number(port) })).url}\n`);
  // Outside a container, nothing else would end it.
  setInterval(() => existsSync(folder) || process.exit(), 1000);
} else {
  print(resultsText(await resultRows(record, record.progress.available ? { ending: "stopped" } : {})));
}
