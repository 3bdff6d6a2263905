import type { Command } from "commander";
import { type Diagnostic, renderDiagnostic } from "../../frontend/diagnostic.ts";
import { check } from "../api/check.ts";
import { UsageError } from "../support/errors.ts";
import { printError } from "../support/streams.ts";
import { fixFile } from "../tools/files/fix.ts";
import { findSources, readSource } from "../tools/files/source.ts";
import { examples } from "./options.ts";
import { FAILURE_STATUS, failWith, printJson, reportDiagnostics, reportFailure } from "./outcome.ts";

export function define(command: Command): void {
  command
    .argument("<files...>", "Eso or IR files, or folders of Eso; - is standard input")
    .option("--fix", "rewrite each spelling of another language that has just one meaning")
    .option("--json", "print the diagnostics as JSON")
    .addHelpText(
      "after",
      examples("esoc check sum.eso", "esoc check --fix sum.eso", "esoc check solutions/ --json"),
    )
    .action(checkAll);
}

async function checkAll(paths: string[], { json, fix }: { json?: boolean; fix?: boolean }): Promise<void> {
  if (fix && paths.includes("-"))
    throw new UsageError("--fix rewrites files, so it cannot take standard input");
  // Two programs that import one file would each report its errors.
  const found = new Map<string, Diagnostic>();
  const fixed: Diagnostic[] = [];
  for (const file of findSources(paths)) {
    try {
      if (fix) fixed.push(...(await fixFile(file)));
      for (const diagnostic of await check(readSource(file)))
        found.set(JSON.stringify(diagnostic), diagnostic);
    } catch (thrown) {
      reportFailure(thrown);
    }
  }
  const diagnostics = [...found.values()];
  if (!json) {
    for (const each of fixed)
      printError(`${renderDiagnostic(each).split("\n")[0].replace(`: ${each.severity}:`, ": fixed:")}\n`);
    return reportDiagnostics(diagnostics);
  }
  if (diagnostics.some(({ severity }) => severity === "error")) failWith(FAILURE_STATUS);
  printJson({ ok: !process.exitCode, diagnostics, ...(fix && { fixed }) });
}
