import type { SourceFile, Span } from "../source.ts";
import type { FunctionItem, Item, Name } from "../syntax/ast.ts";
import type { Namespace } from "./namespace.ts";
import type { Type } from "./types.ts";

/** Hears what the checker finds out, for an editor. Trials and generic functions tell of one place many times. */
export interface Listener {
  declared(items: readonly Item[], namespace: Namespace, entry: SourceFile): void;
  /** Of an expression that gives a value, of a variable's name, or of a whole local constant. */
  typed(span: Span, type: Type): void;
  called(name: Name, overload: FunctionItem): void;
}
