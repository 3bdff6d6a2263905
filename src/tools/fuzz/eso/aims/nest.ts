/**
 * Code that aims at one pair: the construct, inside the context, inside whatever else makes it legal and makes
 * it run more than once. Random statements stand round it at every level.
 */
import type { Dice } from "../../../../support/dice.ts";
import type {
  BlockContext,
  ExpressionConstruct,
  OperandContext,
  Pair,
  StatementConstruct,
} from "../../reach/constructs.ts";
import type { Code } from "../code.ts";
import type { EsoFeature } from "../features.ts";
import type { Planted, Scope } from "../scope.ts";
import { BLOCK_FORMS, LOOP_CONTEXTS, OPERAND_FORMS, showCall } from "./contexts.ts";
import { asNumber, EXPRESSION_FORMS } from "./expressions.ts";
import type { Form, Site } from "./form.ts";
import { STATEMENT_FORMS } from "./statements.ts";
import { declared, needsOf } from "./stock.ts";

export interface Nest {
  readonly needs: readonly EsoFeature[];
  write(main: Scope): Code[];
}

type Layer = keyof typeof BLOCK_FORMS;

const FUNCTIONS: readonly BlockContext[] = ["function", "recursive function"];
const REPEATING = [...LOOP_CONTEXTS, "recursive function"] as const;
/** The forms' own guards and counters use these. */
const ALWAYS_NEEDED: readonly EsoFeature[] = ["%", "/", "+", "if", "while", "for range", "for each"];

export function nestFor(dice: Dice, { construct, context }: Pair): Nest {
  const operand = OPERAND_FORMS[context as OperandContext] as
    | (typeof OPERAND_FORMS)[OperandContext]
    | undefined;
  const statement = STATEMENT_FORMS[construct as StatementConstruct];
  const expression = EXPRESSION_FORMS[construct as ExpressionConstruct];
  const core: Form<unknown> = statement ?? expression;
  const layers = layersFor(dice, operand ? undefined : (context as BlockContext), core.within);
  const forms = [...layers.map((layer) => BLOCK_FORMS[layer]), ...(operand ? [operand] : []), core];
  const stocks = [...new Set(forms.flatMap(({ stock }) => stock ?? []))];
  const innermost = planting((site) => {
    if (statement) return statement.write(site);
    if (operand) return operand.write(site, () => asNumber(expression.write(site)));
    const { code, shape } = expression.write(site);
    showCall(site, { code, result: shape });
  });
  const nested = layers.reduceRight(
    (inside, layer) => planting((site) => BLOCK_FORMS[layer].write(site, inside)),
    innermost,
  );
  return {
    needs: [...ALWAYS_NEEDED, ...forms.flatMap(({ needs }) => needs), ...stocks.flatMap(needsOf)],
    write: planting((site) => {
      for (const stock of stocks) if (site.scope.dice.chance(0.8)) declared(site, stock);
      site.lines.push(...nested(site.scope));
    }),
  };
}

function planting(write: (site: Site) => void): Planted {
  return (scope) => {
    const lines: Code[] = [];
    write({ scope, lines });
    return lines;
  };
}

/** The blocks round the construct, the outermost first. */
function layersFor(dice: Dice, context?: BlockContext, within: readonly BlockContext[] = []): Layer[] {
  const layers: Layer[] = [];
  if (context === "nested loop") layers.push(dice.pick(LOOP_CONTEXTS), dice.pick(LOOP_CONTEXTS));
  else if (context) layers.push(context);
  if (within.length > 0 && !layers.some((layer) => within.includes(layer))) {
    const needed = dice.pick(within) as Layer;
    if (!FUNCTIONS.includes(needed)) layers.push(needed);
    else layers.splice(0, context === "function" ? 1 : 0, needed);
  }
  if (dice.chance(0.15)) layers.push(dice.pick(["if", "else"] as const));
  const repeating = layers.filter((layer) => (REPEATING as readonly Layer[]).includes(layer));
  if (dice.chance([1, 0.5, 0.15][repeating.length] ?? 0)) layers.unshift(dice.pick(REPEATING));
  return layers;
}
