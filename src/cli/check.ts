import type { Command } from "commander";
import type { Diagnostic } from "../../frontend/diagnostic.ts";
import { check } from "../api/check.ts";
import { findSources, readSource } from "../tools/files/source.ts";
import { examples } from "./options.ts";
import { FAILURE_STATUS, failWith, printJson, reportDiagnostics, reportFailure } from "./outcome.ts";

export function define(command: Command): void {
  command
    .argument("<files...>", "Eso or IR files, or folders of Eso; - is standard input")
    .option("--json", "print the diagnostics as JSON")
    .addHelpText("after", examples("esoc check sum.eso", "esoc check solutions/ --json"))
    .action(checkAll);
}

async function checkAll(paths: string[], { json }: { json?: boolean }): Promise<void> {
  // Two programs that import one file would each report its errors.
  const found = new Map<string, Diagnostic>();
  for (const file of findSources(paths)) {
    try {
      for (const diagnostic of await check(readSource(file)))
        found.set(JSON.stringify(diagnostic), diagnostic);
    } catch (thrown) {
      reportFailure(thrown);
    }
  }
  const diagnostics = [...found.values()];
  if (!json) return reportDiagnostics(diagnostics);
  if (diagnostics.some(({ severity }) => severity === "error")) failWith(FAILURE_STATUS);
  printJson({ ok: !process.exitCode, diagnostics });
}
