/** The library's `_safe(…)`, round an expression or a block whose positions it has already made sure of. */
import type { Expression } from "../syntax/ast.ts";
import { checkCompound, isCompound, NOTHING } from "./control.ts";
import { checkValue } from "./expressions.ts";
import type { Scope } from "./scope.ts";
import type { Expr, Statement } from "./tree.ts";
import { Rewriter } from "./walk.ts";

/** Marks every index, `pop`, sum and difference written inside. Their operands must be within 32 bits. */
export function checkSafe(scope: Scope, syntax: Expression): Expr {
  return new Marker().expr(
    isCompound(syntax) ? checkCompound(scope, syntax, NOTHING) : checkValue(scope, syntax),
  );
}

class Marker extends Rewriter {
  override statement(node: Statement): Statement | Statement[] {
    return super.statement(isAdditive(node) ? { ...node, isSafe: true } : node);
  }

  override expr(node: Expr): Expr {
    return super.expr(
      node.kind === "index" || node.kind === "pop" || isAdditive(node) ? { ...node, isSafe: true } : node,
    );
  }
}

function isAdditive(node: Expr | Statement): boolean {
  return "op" in node && (node.op === "add" || node.op === "sub");
}
