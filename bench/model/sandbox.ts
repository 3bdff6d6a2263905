/** Runs a model's Python under bubblewrap: with no network, none of the user's variables, and under caps. */
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { inBubblewrap } from "../../src/experiment/sandbox/bubblewrap.ts";
import { viewOf } from "../../src/experiment/sandbox/view.ts";
import { messageOf, UsageError } from "../../src/support/errors.ts";
import { lastLine } from "../../src/support/format.ts";
import { withTemporaryFolder } from "../../src/support/processes/cleanup.ts";
import { type CommandResult, runCommand, shellWord } from "../../src/support/processes/shell.ts";

export const SCRIPT = "main.py";

const MEMORY_BYTES = 2 ** 31;
const OUTPUT_BYTES = 2 ** 16;
/** Of 512 bytes, for each file that a script writes. */
const FILE_BLOCKS = 2 ** 16;
/** The cap is on processor time, which load does not change. The clock only ends a script that waits. */
const CLOCK_FACTOR = 10;

export interface Workspace {
  readonly folder: string;
  /** Runs `SCRIPT` in the folder. */
  run(input: string, seconds: number): Promise<CommandResult>;
}

/** Lends `use` an empty workspace. */
export type Sandbox = <Result>(use: (workspace: Workspace) => Promise<Result>) => Promise<Result>;

/** Throws `UsageError` if Python does not run in one. */
export async function openPythonSandbox(): Promise<Sandbox> {
  const view = viewOf({ command: "", files: [], share: [], secrets: [], isSecret: () => false });
  const sandbox =
    (command: string): Sandbox =>
    (use) =>
      withTemporaryFolder((root) => {
        const [workspace, home, temporary] = ["workspace", "home", "tmp"].map((name) => join(root, name));
        for (const folder of [workspace, home, temporary]) mkdirSync(folder);
        const run: Workspace["run"] = (input, seconds) => {
          const capped = `ulimit -t ${seconds}; ulimit -f ${FILE_BLOCKS}; exec ${command}`;
          const script = inBubblewrap(capped, view, { workspace, home, temporary }, "none");
          return runCommand(`exec env -i PATH="$PATH" PYTHONHASHSEED=0 sh -c ${shellWord(script)}`, {
            input,
            seconds: seconds * CLOCK_FACTOR,
            outputBytes: OUTPUT_BYTES,
            memoryBytes: MEMORY_BYTES,
          });
        };
        return use({ folder: workspace, run });
      });
  try {
    // A version manager's shim takes longer than most programs.
    const python = shellWord(
      execFileSync("python3", ["-c", "import sys; print(sys.executable)"]).toString().trim(),
    );
    const { status, errors } = await sandbox(`${python} -c pass`)(({ run }) => run("", 10));
    if (status !== 0) throw new Error(lastLine(errors));
    return sandbox(`${python} ${SCRIPT}`);
  } catch (thrown) {
    throw new UsageError(
      `a model's Python runs under bubblewrap, which does not work here: ${messageOf(thrown)}`,
    );
  }
}
