/**
 * Makes control flow as plain as it can be: no exit to where control would go anyway, `if`/`else` in place of
 * a block that is left early, no block that nothing leaves, no loop that never repeats, no unreachable code.
 */
import { isSmall } from "../analysis/cost.ts";
import { exitsTo } from "../analysis/counted-loop.ts";
import type { Body, Label, Program, Statement, StatementOf } from "../program.ts";
import { areSame, functionsOf } from "../walk.ts";
import { opposite } from "./fold.ts";
import { changeBodies } from "./rewrite.ts";
import { isJump } from "./simplify-statements.ts";

/** No statement is moved to a greater depth than this. */
const MOST_DEPTH = 100;
/** The largest end of a block that is copied to do away with an exit. */
const SMALL_REST = 3;

/** Where a `return` with no value goes. */
const END: Label = { name: "end" };

export function simplifyExits(program: Program): boolean {
  return changeBodies(functionsOf(program), (func) =>
    new Exits(func === program.main).body(func.body, func.result ? undefined : END, 0),
  );
}

class Exits {
  /** Whether control reaches the end of the body that was last done. */
  private falls = true;
  private readonly used = new Set<Label>();
  /** An inner label that ends where this one does. */
  private readonly aliases = new Map<Label, Label>();

  constructor(private readonly isMain: boolean) {}

  /** To reach the end of the body is the same as to exit `tail`. */
  body(body: Body, tail: Label | undefined, depth: number): Body {
    const done: Statement[] = [];
    const pending = body.toReversed();
    this.falls = true;
    for (let next = pending.pop(); next && this.falls; next = pending.pop()) {
      let statement = next;
      if (isJump(statement)) {
        const target = this.targetOf(statement);
        if (target && target === tail) break;
        done.push(this.jump(statement, target));
        this.falls = false;
        break;
      }
      if (statement.kind === "if") statement = this.arranged(statement, pending, tail, depth);
      const following = pending.at(-1);
      const end = following ? this.targetOf(following) : tail;
      if (statement.kind === "if") done.push(this.choice(statement, end, depth + 1));
      else if ("body" in statement)
        for (const part of this.labelled(statement, end, depth + 1)) done.push(part);
      else done.push(statement);
    }
    return areSame(done, body) ? body : done;
  }

  private targetOf(statement: Statement): Label | undefined {
    const ends =
      (statement.kind === "return" && !statement.value) ||
      (statement.kind === "halt" && this.isMain && !statement.failed);
    let target = statement.kind === "exit" ? statement.label : ends ? END : undefined;
    while (target && this.aliases.has(target)) target = this.aliases.get(target);
    return target;
  }

  private jump(statement: Statement, label: Label | undefined): Statement {
    if (!label || label === END) return statement;
    this.used.add(label);
    return statement.kind === "exit" && statement.label === label
      ? statement
      : { kind: "exit", label, at: statement.at };
  }

  /**
   * If a side exits `tail`, moves the statements that follow into the other side, which saves that exit. Otherwise,
   * if one side ends in a jump, moves the other side out to follow the `if`.
   */
  private arranged(
    choice: StatementOf<"if">,
    pending: Statement[],
    tail: Label | undefined,
    depth: number,
  ): Statement {
    const { yes, no } = choice;
    const [yesJumps, noJumps] = [endsInJump(yes), endsInJump(no)];
    if (
      pending.length > 0 &&
      tail &&
      depth < MOST_DEPTH &&
      (this.leaves(yes, tail) || this.leaves(no, tail))
    ) {
      if (yesJumps || noJumps || isSmall(pending, SMALL_REST)) {
        const rest = pending.splice(0).reverse();
        const copy = yesJumps || noJumps ? rest : rest.map((statement) => ({ ...statement }));
        return { ...choice, yes: yesJumps ? yes : [...yes, ...rest], no: noJumps ? no : [...no, ...copy] };
      }
    }
    if (yesJumps === noJumps && !(yesJumps && pending.length === 0)) return choice;
    const stays = (side: Body): boolean => endsInJump(side) && !(tail && this.leaves(side, tail));
    if (tail && (this.leaves(yes, tail) || this.leaves(no, tail)) && yesJumps && noJumps) return choice;
    const [guard, rest] = stays(yes) ? [yes, no] : stays(no) ? [no, yes] : [];
    if (!guard || !rest || (rest === no && no.length === 0)) return choice;
    for (const statement of rest.toReversed()) pending.push(statement);
    return {
      ...choice,
      condition: guard === yes ? choice.condition : opposite(choice.condition),
      yes: guard,
      no: [],
    };
  }

  /** Whether the body exits the label from inside `if`s alone. */
  private leaves(body: Body, label: Label): boolean {
    return body.some((statement) =>
      statement.kind === "if"
        ? this.leaves(statement.yes, label) || this.leaves(statement.no, label)
        : this.targetOf(statement) === label,
    );
  }

  private choice(statement: StatementOf<"if">, tail: Label | undefined, depth: number): Statement {
    const yes = this.body(statement.yes, tail, depth);
    const yesFalls = this.falls;
    const no = this.body(statement.no, tail, depth);
    this.falls ||= yesFalls;
    return yes === statement.yes && no === statement.no ? statement : { ...statement, yes, no };
  }

  private labelled(
    statement: StatementOf<"block" | "loop" | "each">,
    tail: Label | undefined,
    depth: number,
  ): Body {
    const { kind, label, at } = statement;
    this.used.delete(label);
    if (tail) this.aliases.set(tail, label);
    const body = this.body(statement.body, kind === "block" ? label : undefined, depth);
    if (tail) this.aliases.delete(tail);
    const repeats = kind === "each" || (kind === "loop" && this.falls);
    const left = this.used.has(label);
    this.falls = left || kind === "each" || (kind === "block" && this.falls);
    if (repeats) return [body === statement.body ? statement : { ...statement, body }];
    if (!left) return body;
    const start = body.findIndex((inner) => exitsTo([inner], label));
    if (start === 0 && kind === "block" && body === statement.body) return [statement];
    return [...body.slice(0, start), { kind: "block", label, body: body.slice(start), at }];
  }
}

export function endsInJump(body: Body): boolean {
  const last = body.at(-1);
  if (last?.kind === "if") return endsInJump(last.yes) && endsInJump(last.no);
  return last !== undefined && isJump(last);
}
