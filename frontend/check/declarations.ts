/** Works out what top-level items mean, each when it is first needed. */
import { obtain } from "../../ir/obtain.ts";
import { LIMITS } from "../limits.ts";
import { type Advice, Refusal, type Report, type Span } from "../source.ts";
import type { Definition, FunctionItem, Name, TypeItem } from "../syntax/ast.ts";
import { ConstantEvaluator } from "./constants.ts";
import type { Listener } from "./listener.ts";
import type { Namespace, Space } from "./namespace.ts";
import { suggest } from "./suggest.ts";
import type { Expr, Routine, Variable } from "./tree.ts";
import { type TypeArguments, TypeTable } from "./type-table.ts";
import { ERROR, FUNCTION, type Type } from "./types.ts";

/** A function with types for its type parameters, and functions for the parameters that take them. */
export interface Instance {
  readonly item: FunctionItem;
  readonly typeArguments: TypeArguments;
  readonly routine: Routine;
  /** For a generic function: the call in the program's own code that asked for these types. */
  readonly origin?: Origin;
}

export interface Origin {
  readonly span: Span;
  /** Such as "`sort` with `T` as `bool`". */
  readonly description: string;
}

export class Declarations {
  /** Grows as bodies are checked. */
  readonly instances: Instance[] = [];
  /** Names that a syntax error or a failed import may have hidden. */
  readonly doubtful = new Set<string>();
  readonly brokenFunctions = new Set<string>();
  importFailed = false;
  /** Counted here because one definition's expression can wait on another's. */
  readonly depths = { chain: 0, callChain: 0 };
  readonly constants = new ConstantEvaluator();
  readonly types = new TypeTable(this);
  /** The closures that stand for the names of functions. */
  readonly namedFunctions = new Map<string, Routine>();
  /** How many have been reported. */
  errors = 0;
  readonly report: Report;
  private readonly instancesByItem = new Map<FunctionItem, Map<string, Routine>>();
  private readonly typeLists = new Map<FunctionItem, Set<string>>();
  private readonly writers = new Map<Routine, ReadonlySet<FunctionItem>>();
  private readonly values = new Map<Definition, Expr>();
  private readonly open = new Set<TypeItem | Definition>();
  private size = 0;

  constructor(
    readonly namespace: Namespace,
    report: Report,
    readonly warn: Report,
    private readonly define: (item: Definition) => Expr,
    readonly listener?: Listener,
  ) {
    this.report = (span, message, hint) => {
      this.errors++;
      report(span, message, hint);
    };
  }

  unknown(space: Space, name: Name, nearby: Iterable<string>, hint?: Advice, otherwise?: Advice): void {
    if (name.text === "" || this.importFailed || this.doubtful.has(name.text)) {
      this.errors++;
      return;
    }
    const owner = space === "type" ? undefined : this.namespace.enumWith(name.text);
    const advice =
      hint ??
      (owner && `write \`${owner}::${name.text}\``) ??
      suggest(space, name.text, [...nearby, ...this.namespace.names(space)]);
    this.report(name.span, `unknown ${space} \`${name.text}\``, advice ?? otherwise);
  }

  /** A constant's value, or a global. */
  value(item: Definition, use: Name): Expr | undefined {
    if (!this.open.has(item))
      return obtain(this.values, item, () => this.opening(item, () => this.define(item)));
    this.report(use.span, `\`${use.text}\` is defined in terms of itself`);
    return undefined;
  }

  instance(
    item: FunctionItem,
    types: readonly Type[],
    functions: readonly Routine[] = [],
    origin?: Origin,
  ): Routine {
    const known = obtain(this.instancesByItem, item, () => new Map());
    return obtain(known, this.types.keyOf([...types, ...functions]), () => {
      this.checkLimits(item, types, origin?.span ?? item.name.span);
      const routine = this.signature(item, types, functions);
      this.instances.push({ item, typeArguments: argumentsOf(item, types), routine, origin });
      return routine;
    });
  }

  /** A routine whose body is still to be checked. */
  signature(item: FunctionItem, types: readonly Type[], functions: readonly Routine[]): Routine {
    const typeArguments = argumentsOf(item, types);
    const params = this.parameterTypes(item, typeArguments).flatMap((type, i): Variable[] => {
      const { name, isMut } = item.params[i];
      return type === FUNCTION
        ? []
        : [{ name: name.text, type, seemsOwn: isMut, role: "parameter", span: name.span }];
    });
    return {
      name: item.name.text,
      params,
      result: this.types.result(item.result, typeArguments),
      ...(functions.length > 0 && { functions }),
      isLibrary: item.span.file.isLibrary,
      body: { statements: [], span: item.name.span },
    };
  }

  parameterTypes({ params }: FunctionItem, typeArguments: TypeArguments): Type[] {
    return params.map(({ type }) =>
      type.kind === "function" ? FUNCTION : this.types.resolve(type, typeArguments),
    );
  }

  addClosure(closure: Routine, owner: Instance | undefined): void {
    if (this.writers.size === LIMITS.closures) {
      throw new Refusal({
        span: closure.body.span,
        message: `the program needs more than ${LIMITS.closures} closures`,
      });
    }
    const given = owner?.routine.functions?.flatMap((routine) => [...this.writersOf(routine)]) ?? [];
    this.writers.set(closure, new Set(owner ? [owner.item, ...given] : []));
  }

  /** The function that wrote the closure, and those that wrote the closures which that one was given. */
  writersOf(closure: Routine): ReadonlySet<FunctionItem> {
    return this.writers.get(closure) ?? new Set();
  }

  /** Whether the type is being worked out, so that a use of it now is inside it. */
  isOpen(item: TypeItem): boolean {
    return this.open.has(item);
  }

  opening<Result>(item: TypeItem | Definition, work: () => Result): Result {
    if (this.open.size === LIMITS.definitionDepth) {
      const message = `more than ${LIMITS.definitionDepth} definitions each need a later one`;
      throw new Refusal({ span: item.name.span, message, hint: "define each before it is used" });
    }
    this.open.add(item);
    const result = work();
    this.open.delete(item);
    return result;
  }

  private checkLimits(item: FunctionItem, types: readonly Type[], span: Span): void {
    const lists = obtain(this.typeLists, item, () => new Set());
    // The check with types that fit everything is not a use.
    if (!types.includes(ERROR) && lists.add(this.types.keyOf(types)).size > LIMITS.instantiations) {
      const message = `\`${item.name.text}\` is used with more than ${LIMITS.instantiations} lists of types`;
      throw new Refusal({ span, message });
    }
    this.size += item.body ? item.body.span.end - item.body.span.start : 0;
    if (this.size > 2 * LIMITS.sourceLength) {
      throw new Refusal({ span, message: "the program is too large once its generic functions are copied" });
    }
    if (item.params.length > LIMITS.parameters || item.typeParams.length > LIMITS.parameters) {
      throw new Refusal({
        span,
        message: `\`${item.name.text}\` has more than ${LIMITS.parameters} parameters`,
      });
    }
  }
}

function argumentsOf({ typeParams }: FunctionItem, types: readonly Type[]): TypeArguments {
  return new Map(typeParams.map(({ text }, i) => [text, types[i]]));
}
