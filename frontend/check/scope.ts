import { obtain } from "../../ir/obtain.ts";
import { LIMITS } from "../limits.ts";
import { Refusal, type Report, type Span } from "../source.ts";
import type { TypeOf, TypeSyntax } from "../syntax/ast.ts";
import { reportOpen } from "./conversions.ts";
import type { Declarations, Instance } from "./declarations.ts";
import type { Inference } from "./inference.ts";
import type { Expr, Statement, Variable } from "./tree.ts";
import { NO_TYPE_ARGUMENTS, type TypeArguments } from "./type-table.ts";
import { ERROR, isOpen, NONE, type Type } from "./types.ts";

const LEFT_SIDE_LIMITS = ["chain"] as const;
const OPERAND_LIMITS = ["chain", "callChain"] as const;

/** The type that a block must give: `NONE` for a statement, `OPEN` for any. `owner` is the function that returns it. */
export interface Wanted {
  readonly type: Type;
  readonly owner?: string;
}

export interface Loop {
  isLeft: boolean;
  /** For a `loop` whose value is used: what each `break` gives, and the statements that it stands for. */
  readonly results?: { readonly value: Expr; readonly statements: Statement[] }[];
}

const CLOSURE = "this closure";

/** Where control is in one function or closure. */
export class Flow {
  isReachable = true;
  readonly loops: Loop[] = [];
  /** Where the result's type is inferred, their values are converted once all are known. */
  readonly returns: { value: Expr }[] = [];

  /** `owner` names the function in a message. */
  constructor(
    readonly result: Type,
    readonly owner?: string,
  ) {}

  static ofClosure(result: Type): Flow {
    return new Flow(result, CLOSURE);
  }

  get isClosure(): boolean {
    return this.owner === CLOSURE;
  }

  get wanted(): Wanted {
    return { type: this.result, owner: this.owner };
  }

  returning(value: Expr, span: Span): Statement {
    const statement = { kind: "return" as const, value, span };
    this.returns.push(statement);
    return statement;
  }
}

/** What the checker knows at one point of a function's body, or of a top-level value. */
export class Scope {
  flow = new Flow(NONE);
  /** Each name's meanings, the one in force last. A meaning is a variable, a constant, a function or an error. */
  private readonly meanings = new Map<string, Expr[]>();
  private readonly declared: string[] = [];

  constructor(
    readonly declarations: Declarations,
    readonly instance?: Instance,
    readonly inference?: Inference,
  ) {}

  get isTrial(): boolean {
    return this.inference?.isTrial ?? false;
  }

  get typeArguments(): TypeArguments {
    return this.instance?.typeArguments ?? NO_TYPE_ARGUMENTS;
  }

  /** A generic function that does not suit its types is the caller's mistake, if it is the library's. */
  readonly report: Report = (span, message, hint) => {
    if (this.isTrial) return;
    const origin = this.instance?.origin;
    const { report } = this.declarations;
    if (!origin) report(span, message, hint);
    else if (span.file.isLibrary) report(origin.span, `cannot use ${origin.description}: ${message}`);
    else report(span, message, hint ?? `this is in ${origin.description}`);
  };

  readonly warn: Report = (span, message, hint) => {
    if (!this.isTrial) this.declarations.warn(span, message, hint);
  };

  type(syntax: TypeSyntax): Type {
    return this.declarations.types.resolve(syntax, this.typeArguments);
  }

  /** A type whose arguments may be left for its fields to give. */
  openType(syntax: TypeOf<"named">): Type {
    return this.declarations.types.named(syntax, this.typeArguments, true);
  }

  /** Completes a new variable's type. `span` is the place of its first value. */
  variable(variable: Variable, span: Span): Variable {
    if (this.inference) this.inference.adopt(variable, span);
    else if (isOpen(variable.type)) {
      reportOpen(this, { type: variable.type, span });
      variable.type = ERROR;
    }
    return variable;
  }

  declare(name: string, meaning: Expr): void {
    obtain(this.meanings, name, () => []).push(meaning);
    this.declared.push(name);
    this.declarations.listener?.typed(
      (meaning.kind === "variable" ? meaning.variable : meaning).span,
      meaning.type,
    );
  }

  find(name: string): Expr | undefined {
    const meaning = this.meanings.get(name)?.at(-1);
    return meaning && (this.inference?.current(meaning) ?? meaning);
  }

  /** Whether a block that has ended declared the name. */
  hasEnded(name: string): boolean {
    return this.meanings.get(name)?.length === 0;
  }

  names(): readonly string[] {
    return this.declared;
  }

  inBlock<Result>(check: () => Result): Result {
    const outer = this.declared.length;
    const result = check();
    for (const name of this.declared.splice(outer)) this.meanings.get(name)?.pop();
    return result;
  }

  inFlow<Result>(flow: Flow, check: () => Result): Result {
    const outer = this.flow;
    this.flow = flow;
    const result = this.inBlock(check);
    this.flow = outer;
    return result;
  }

  enterExpression(span: Span, isLeftSide: boolean): void {
    const { depths } = this.declarations;
    for (const limit of isLeftSide ? LEFT_SIDE_LIMITS : OPERAND_LIMITS) {
      if (depths[limit]++ <= LIMITS[limit]) continue;
      const message = `this expression chains more than ${LIMITS[limit]} operations`;
      throw new Refusal({ span, message, hint: "move a part into a variable" });
    }
  }

  leaveExpression(isLeftSide: boolean): void {
    for (const limit of isLeftSide ? LEFT_SIDE_LIMITS : OPERAND_LIMITS) this.declarations.depths[limit]--;
  }
}
