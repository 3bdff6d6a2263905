/** Each line's cost in bytes, as inlay hints. */
import { type InlayHint, Position, type Range } from "vscode-languageserver";
import type { BuildOptions } from "../../api/build.ts";
import { counted } from "../../support/format.ts";
import { Pool } from "../../support/threads/pool.ts";
import { tasksIn } from "../../support/threads/tasks.ts";
import type { Analysis } from "../language/analysis.ts";
import type { LineBytes } from "./line-bytes.ts";
import type { Workspace } from "./workspace.ts";

export class Hints {
  private readonly pool = new Pool(
    tasksIn("tools/lsp/line-bytes", () => import("./line-bytes.ts")),
    1,
    "isolated",
  );
  private readonly builds = new WeakMap<Analysis, Promise<LineBytes | undefined>>();
  private latest: Promise<unknown> = Promise.resolve();

  /** `onRefusal` hears why a program that has no error cannot be built. */
  constructor(
    private readonly workspace: Workspace,
    private readonly options: BuildOptions,
    private readonly onRefusal: (thrown: unknown) => void,
  ) {}

  async within(path: string, { start, end }: Range): Promise<InlayHint[]> {
    const analysis = this.workspace.programOf(path);
    if (analysis.diagnostics.some(({ severity }) => severity === "error")) return [];
    const built = this.builds.get(analysis) ?? this.build(analysis);
    this.builds.set(analysis, built);
    const lines = (await built)?.get(path) ?? [];
    const file = analysis.file(path);
    return [...lines]
      .filter(([line]) => line > start.line && line <= end.line + 1)
      .sort(([a], [b]) => a - b)
      .map(([line, bytes]) => ({
        position: Position.create(line - 1, file.locate(file.offsetOf(line, Infinity)).column - 1),
        label: counted(bytes, "byte"),
        paddingLeft: true,
      }));
  }

  /** Builds wait their turn, and one whose text has changed meanwhile is dropped. */
  private build(analysis: Analysis): Promise<LineBytes | undefined> {
    const { source, imports } = analysis;
    const built = this.latest
      .then(() =>
        this.workspace.isCurrent(analysis)
          ? this.pool.run("lineBytes", { source, imports, options: this.options })
          : undefined,
      )
      .catch((thrown) => void this.onRefusal(thrown));
    this.latest = built;
    return built;
  }
}
