/** Compiles a program with a stop before each statement, and after each call that gives a value. */
import { after, held, when } from "../../../../frontend/check/build.ts";
import { checkProgram } from "../../../../frontend/check/program.ts";
import type {
  Block,
  CheckedProgram,
  Expr,
  Routine,
  Statement,
  StatementOf,
} from "../../../../frontend/check/tree.ts";
import { NONE, type Type } from "../../../../frontend/check/types.ts";
import { isExpr, Rewriter, walk } from "../../../../frontend/check/walk.ts";
import { desugar } from "../../../../frontend/desugar/program.ts";
import { loadItems } from "../../../../frontend/imports.ts";
import { lowerProgram } from "../../../../frontend/lower/program.ts";
import { ProgramUsage } from "../../../../frontend/lower/usage.ts";
import { Problems, Refusal, SourceFile, type Span, toDiagnostic } from "../../../../frontend/source.ts";
import type { Program } from "../../../../ir/program.ts";
import { STANDARD_LIBRARY } from "../../../../stdlib/sources.generated.ts";
import type { Lowered } from "../../../api/source.ts";
import { CompileError } from "../../../support/errors.ts";
import { Analysis } from "../../language/analysis.ts";
import type { Local } from "../../language/symbols.ts";
import { Hooks } from "./hooks.ts";
import { type Probes, plantProbes } from "./probes.ts";

export interface Named {
  readonly name: string;
  readonly type: Type;
}

export interface Stop {
  readonly line: number;
  readonly column: number;
  /** The name of the function. */
  readonly within: string;
  /** A call has just come back, in the middle of a statement. */
  readonly isReturn: boolean;
  readonly locals: readonly Named[];
  /** How many of the globals have their first values, where the place alone shows that. */
  readonly globalsSet?: number;
}

/** When it is asked to, a stop of this program reports the locals and then the globals. */
export interface Reporting {
  readonly program: Program;
  readonly file: string;
  readonly stops: readonly Stop[];
  readonly globals: readonly Named[];
  /** Those on which a statement starts, in order, whether or not anything calls its function. */
  readonly lines: readonly number[];
}

/**
 * Both programs come to the same stops in the same order. Those of `stopping` do nothing more, so it is
 * little larger than the program itself. Throws `CompileError` if the stops take the program past a limit.
 */
export function instrument({ path, texts }: Lowered): { reporting: Reporting; stopping(): Program } {
  const source = { path, text: texts.get(path) as string };
  const { locals } = new Analysis(source).symbols;
  const entry = new SourceFile(source);
  return {
    reporting: compile(entry, locals, true),
    stopping: () => compile(entry, locals, false).program,
  };
}

function compile(entry: SourceFile, locals: readonly Local[], reports: boolean): Reporting {
  const problems = new Problems();
  try {
    const items = loadItems(entry, undefined, problems.report);
    const probes = plantProbes(items, locals);
    const checked = checkProgram(items, entry, STANDARD_LIBRARY, problems);
    if (!checked || problems.count > 0) throw new CompileError(problems.diagnostics());
    const stops = new StopWriter(checked, probes, reports).write();
    desugar(checked);
    const program = lowerProgram(checked, new ProgramUsage(checked));
    const globals = checked.globals.map(({ variable }) => variable);
    const places = [...stops, ...[...probes.keys()].map(({ start }) => entry.locate(start))];
    const lines = [...new Set(places.map(({ line }) => line))].sort((a, b) => a - b);
    return { program, file: entry.path, stops, globals, lines };
  } catch (thrown) {
    throw thrown instanceof Refusal ? new CompileError([toDiagnostic(thrown.problem)]) : thrown;
  }
}

type Locals = readonly (Named & { readonly value: Expr })[];

/** Turns the probes of the checked tree into stops. */
class StopWriter extends Rewriter {
  private readonly stops: Stop[] = [];
  private readonly hooks: Hooks;
  private readonly reportGlobals: (span: Span) => Statement;
  private routine: Routine;
  /** Those of the statement that is being rewritten. A closure that stands for a function's name has no probe. */
  private locals?: Locals;

  constructor(
    private readonly checked: CheckedProgram,
    private readonly probes: Probes,
    private readonly reports: boolean,
  ) {
    super();
    this.routine = checked.main;
    this.hooks = new Hooks(checked.main.body.span);
    this.reportGlobals = this.hooks.reporterOf(checked.globals.map(({ variable }) => variable));
  }

  write(): Stop[] {
    const initializers = this.checked.globals.map(({ initializer }) => initializer);
    const routines = new Set([this.checked.main, ...initializers]);
    for (const routine of routines) {
      const { body } = routine;
      walk(body, (node) => isExpr(node) && node.kind === "call" && routines.add(node.callee));
      if (body.span.file.isLibrary) continue;
      this.routine = routine;
      const index = initializers.indexOf(routine);
      this.locals = index < 0 ? undefined : [];
      const opening = index < 0 ? [] : this.stopAt(body.span, { globalsSet: index });
      routine.body = { ...body, statements: [...opening, ...this.statements(body.statements)] };
    }
    return this.stops;
  }

  override block(block: Block): Block {
    return this.inScope(() => super.block(block));
  }

  override statements(statements: readonly Statement[]): Statement[] {
    const written: Statement[] = [];
    for (let i = 0; i < statements.length; i++) {
      const [node, next] = [statements[i], statements[i + 1]];
      const names = node.kind === "block" && this.probes.get(node.span);
      if (!names) {
        written.push(...[this.statement(node)].flat());
        continue;
      }
      this.locals = (node.body.statements as StatementOf<"let">[]).map(({ value }, index) => ({
        name: names[index],
        type: value.type,
        value,
      }));
      const stop = this.stopAt(node.span);
      // A `while` stops at each test.
      if (next?.kind === "while" && next.condition.kind !== "constant") {
        written.push({
          ...next,
          condition: after(stop, this.expr(next.condition)),
          body: this.block(next.body),
        });
        i++;
      } else written.push(...stop);
    }
    return written;
  }

  override expr(node: Expr): Expr {
    if (node.kind === "block") return this.inScope(() => super.expr(node));
    const rewritten = super.expr(node);
    const comesBack = node.kind === "call" && node.type !== NONE && !node.callee.body.span.file.isLibrary;
    if (!comesBack || !this.locals) return rewritten;
    const statements: Statement[] = [];
    const result = held(statements, rewritten);
    return after([...statements, ...this.stopAt(node.span, { isReturn: true })], result);
  }

  private inScope<Result>(rewrite: () => Result): Result {
    const { locals } = this;
    const result = rewrite();
    this.locals = locals;
    return result;
  }

  private stopAt(span: Span, facts: Partial<Stop> = {}): Statement[] {
    const { hooks, stops, routine, checked, locals = [] } = this;
    const id = stops.length;
    stops.push({
      ...span.file.locate(span.start),
      within: routine.name,
      isReturn: false,
      locals,
      globalsSet: routine === checked.main ? checked.globals.length : undefined,
      ...facts,
    });
    if (!this.reports) return [hooks.stop(id, span)];
    const report = [...locals.map(({ value }) => hooks.report(value)), this.reportGlobals(span)];
    // The second call ends the report, while the variables are still as they were.
    return [hooks.stop(id, span), when(hooks.isAsked(span), [...report, hooks.stop(id, span)])];
  }
}
