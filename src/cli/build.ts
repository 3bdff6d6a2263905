import { join } from "node:path";
import { isatty } from "node:tty";
import { type Command, Option } from "commander";
import type { Target } from "../../backends/backend.ts";
import { chooseBackend } from "../api/build.ts";
import {
  chooseTarget,
  dialectOfFile,
  extensionOf,
  programExtension,
  stemOf,
  targetOfDialect,
  targetOfFile,
} from "../api/names.ts";
import { UsageError } from "../support/errors.ts";
import { fileIdentity } from "../support/files/find.ts";
import { writeAtomically } from "../support/files/write.ts";
import { print, printError } from "../support/streams.ts";
import { tasksIn } from "../support/threads/tasks.ts";
import { type BuildRequest, type BuiltFile, buildFile } from "../tools/files/build-file.ts";
import { findSources } from "../tools/files/source.ts";
import {
  addBuildOptions,
  type BuildFlags,
  buildOptionsOf,
  checkMachineFlags,
  examples,
  jobsOption,
  targetOption,
} from "./options.ts";
import { reportDiagnostics, reportFailure } from "./outcome.ts";

export interface Flags extends BuildFlags {
  readonly target?: Target;
  readonly for?: string;
  readonly output?: string;
  readonly outDir?: string;
  readonly emit: "code" | "ir";
  readonly sourceMap?: boolean;
  readonly jobs?: number;
}

/** Waiting for the disk would be much of the time of a small build. */
const REBUILDABLE = { durable: false };

/** Gives the flags, with those that the interpreter of `--for` needs. */
type Suit = (command: string, flags: Flags) => Promise<Flags>;

/** `suit` comes from the full command, since the probes are too large for a kit or a quick start. */
export function define(command: Command, suit?: Suit): void {
  command.argument("<files...>", "Eso or IR files, or folders of Eso; - is standard input");
  addBuildOptions(command.addOption(targetOption("what to compile to")))
    .option(
      "--for <command>",
      "probe this interpreter, and build what runs on it; {} stands for the program's file",
    )
    .addOption(new Option("-o, --output <file>", "where to write; - is standard output").conflicts("outDir"))
    .option("--out-dir <folder>", "the folder to write in (default: the current one)")
    .addOption(new Option("--emit <what>", "what to write").choices(["code", "ir"]).default("code"))
    .option("--source-map", "also write OUTPUT.map, which `esoc run` uses to place errors")
    .addOption(jobsOption())
    .addHelpText(
      "after",
      examples(
        "esoc build sum.eso --target brainfuck              # writes sum.bf",
        "esoc build sum.eso --target befunge98 -O size -o -",
        "esoc build solutions/ --target whitespace --dialect esolang-agentic --out-dir out",
        "esoc build sum.eso --for 'bff {}'                  # picks the options that it needs",
        "esoc build sum.eso --emit ir                       # writes sum.ir, which builds too",
      ),
    )
    .action((paths: string[], flags: Flags) => buildAll(paths, flags, suit));
}

async function buildAll(paths: string[], given: Flags, suit: Suit | undefined): Promise<void> {
  const files = findSources(paths);
  const flags = given.for === undefined ? given : await suit?.(given.for, given);
  if (!flags) throw new UsageError("this copy of esoc has no --for");
  const ir = flags.emit === "ir";
  const target =
    flags.target ??
    targetOfDialect(flags.dialect) ??
    (ir ? undefined : chooseTarget(targetOfFile(flags.output ?? "")));
  const dialect = flags.dialect ?? (target === "befunge98" ? dialectOfFile(flags.output ?? "") : undefined);
  checkMachineFlags(flags, target);
  const options = { ...buildOptionsOf(flags), target, dialect };
  const named = ir ? undefined : targetOfFile(flags.output ?? "");
  // Befunge is often saved as .bf, so only other mismatches are surely slips.
  if (named && named !== target && !(named === "brainfuck" && target === "befunge98")) {
    printError(`warning: ${flags.output} will hold ${target}, but its extension is that of ${named}\n`);
  }
  if (target) await chooseBackend({ ...options, target });
  const outputs = outputsFor(files, ir || !target ? ".ir" : programExtension(target, dialect), flags);
  const sourceMap = flags.sourceMap === true;
  if (sourceMap && (ir || outputs[0] === "-"))
    throw new UsageError("--source-map needs code that is written to a file");
  if (target === "wasm" && !ir && outputs[0] === "-" && isatty(1)) {
    throw new UsageError("a WebAssembly module is not text; redirect it, or name a file with -o");
  }
  const requests = files.map((path): BuildRequest => ({ path, options, ir, sourceMap }));
  if (requests.length === 1) return save(await buildFile(requests[0]), outputs[0]);

  const { jobsFor, withPool } = await import("../support/threads/pool.ts");
  const tasks = tasksIn("tools/files/build-file", async () => ({ buildFile }));
  await withPool(tasks, jobsFor(flags.jobs, files.length), async (pool) => {
    const builds = requests.map((request) => pool.run("buildFile", request));
    // Failures are reported below, in the order of the files.
    for (const pending of builds) pending.catch(() => {});
    for (const [index, pending] of builds.entries()) {
      await pending.then((built) => save(built, outputs[index])).catch(reportFailure);
    }
  });
}

function save({ content, sourceMap, memory, warnings }: BuiltFile, output: string): void {
  reportDiagnostics(warnings);
  if (memory)
    printError(`note: each array${output === "-" ? "" : ` of ${output}`} has room for ${memory} elements\n`);
  if (output === "-") print(content);
  else writeAtomically(output, content, REBUILDABLE);
  if (sourceMap) writeAtomically(`${output}.map`, sourceMap, REBUILDABLE);
}

/** Throws `UsageError` if one output would replace another, or a source. */
function outputsFor(files: readonly string[], extension: string, { output, outDir }: Flags): string[] {
  if (output !== undefined && files.length > 1)
    throw new UsageError("-o takes one file; for several, use --out-dir");
  if (output === "") throw new UsageError("-o needs a file name");
  const sources = new Set(files.map(fileIdentity));
  const sourceOf = new Map<string, string>();
  return files.map((file) => {
    const path = output ?? (file === "-" ? "-" : join(outDir ?? ".", stemOf(file) + extension));
    if (path === "-") return path;
    if (sources.has(fileIdentity(path)) || extensionOf(path) === ".eso") {
      throw new UsageError(`${path} is a source file; name another output with -o`);
    }
    const rival = sourceOf.get(path);
    if (rival) throw new UsageError(`${rival} and ${file} would both be written to ${path}`);
    sourceOf.set(path, file);
    return path;
  });
}
