import type { BlockContext } from "../../reach/constructs.ts";
import type { Code } from "../code.ts";
import type { EsoFeature } from "../features.ts";
import type { Scope } from "../scope.ts";
import type { Stock } from "./stock.ts";

/** How to write one construct or context of `reach/constructs.ts`. */
export interface Form<Write> {
  readonly write: Write;
  /** The features that the program must be allowed. */
  readonly needs: readonly EsoFeature[];
  /** The kind of variable that it works on. */
  readonly stock?: Stock;
  /** It must stand in one of these. */
  readonly within?: readonly BlockContext[];
}

/** The statements of a form. Writing it may add some, such as the `let` of a variable that it lacks. */
export interface Site {
  readonly scope: Scope;
  readonly lines: Code[];
}

export function form<Write>(
  needs: readonly EsoFeature[],
  write: Write,
  rest: Pick<Form<Write>, "stock" | "within"> = {},
): Form<Write> {
  return { needs, write, ...rest };
}
