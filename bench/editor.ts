/** The time from an edit to its diagnostics, through the protocol, with the server in this process. */
import { PassThrough } from "node:stream";
import { createProtocolConnection, type PublishDiagnosticsParams, Range } from "vscode-languageserver/node";
import { packagePath } from "../src/support/files/package.ts";
import { readText } from "../src/support/files/read.ts";
import { grouped, table } from "../src/support/format.ts";
import { print } from "../src/support/streams.ts";
import { findSources } from "../src/tools/files/source.ts";
import { serveEditor } from "../src/tools/lsp/server.ts";
import { runBenchmark } from "./command.ts";
import { hardware, markdownTable, rewritePart } from "./page.ts";

const EDITS = 40;
const URI = "untitled:long";
const TYPED = { "leaves no error": "print(1);", "leaves an error": "print(x);" };

/** The longer programs as one, with the top-level names of each set apart. Its first line is free for edits. */
function longProgram(): string {
  const paths = findSources([packagePath("bench/programs/real")]);
  const programs = [...paths, ...paths.slice(0, 2)].map((path, index) => {
    const text = readText(path);
    const names = Array.from(text.matchAll(/^(?:fn|struct|enum|const|let) (\w+)/gm), ([, name]) => name);
    return text.replace(new RegExp(`(?<!\\\\)\\b(?:${names.join("|")})\\b(?!')`, "g"), `$&_${index}`);
  });
  return `fn main() { print(1);\n${programs.map((_, index) => `main_${index}();`).join(" ")} }\n${programs.join("")}`;
}

async function measure(text: string): Promise<string[][]> {
  const [requests, replies] = [new PassThrough(), new PassThrough()];
  serveEditor(requests, replies);
  const editor = createProtocolConnection(replies, requests);
  editor.listen();
  await editor.sendRequest("initialize", { processId: null, rootUri: null, capabilities: {} });

  async function timed(
    method: string,
    params: object,
    hasError: boolean,
  ): Promise<[clock: number, cpu: number]> {
    const [start, usage] = [performance.now(), process.cpuUsage()];
    const { diagnostics } = await new Promise<PublishDiagnosticsParams>((resolve) => {
      editor.onNotification("textDocument/publishDiagnostics", resolve);
      void editor.sendNotification(method, params);
    });
    const { user, system } = process.cpuUsage(usage);
    const errors = diagnostics.filter(({ severity }) => severity === 1);
    if (errors.length !== Number(hasError)) throw new Error(`the wrong errors: ${JSON.stringify(errors)}`);
    return [performance.now() - start, (user + system) / 1000];
  }

  const opening = await timed(
    "textDocument/didOpen",
    { textDocument: { uri: URI, languageId: "eso", version: 0, text } },
    false,
  );
  const rows = [["Opening the file", ...[opening[0], opening[0], opening[1]].map((time) => time.toFixed(0))]];
  let version = 0;
  for (const [what, typed] of Object.entries(TYPED)) {
    const times: [number, number][] = [];
    while (times.length < EDITS) {
      const contentChanges = [{ range: Range.create(0, 12, 0, 12 + typed.length), text: typed }];
      const params = { textDocument: { uri: URI, version: ++version }, contentChanges };
      times.push(await timed("textDocument/didChange", params, typed.includes("x")));
    }
    const ranked = (column: number, share: number): string =>
      times
        .map((each) => each[column])
        .sort((a, b) => a - b)
        [EDITS * share].toFixed(0);
    rows.push([`An edit that ${what}`, ranked(0, 0.5), ranked(0, 0.9), ranked(1, 0.5)]);
  }
  return [["Until diagnostics come, ms", "Median", "90th percentile", "Processor, median"], ...rows];
}

await runBenchmark("bench:editor", "Time the language server's diagnostics", (command) =>
  command.action(async ({ dryRun }: { dryRun?: boolean }) => {
    const text = longProgram();
    const rows = await measure(text);
    const setting = `${grouped(text.split("\n").length)} lines; ${hardware()}.`;
    print(`${table(rows, "lr")}${setting}\n`);
    if (!dryRun) rewritePart("editor", `${markdownTable(rows, "lr")}\n${setting}\n`);
  }),
);
