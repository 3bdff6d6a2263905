/** Figures and names as every form of the report writes them. */
import { grouped } from "../../support/format.ts";
import type { Interval } from "../interval.ts";
import type { Usage } from "../usage.ts";
import type { Comparison } from "./summary.ts";

export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

export function range({ low, high }: Interval, digits = 1): string {
  return `${(100 * low).toFixed(digits)}-${(100 * high).toFixed(digits)}%`;
}

/** A difference of shares, in percentage points. */
export function points(difference: number): string {
  const text = (100 * Math.abs(difference)).toFixed(1);
  return Number(text) === 0 ? text : `${difference < 0 ? "-" : "+"}${text}`;
}

export function pointRange({ low, high }: Interval): string {
  return `${points(low)} to ${points(high)}`;
}

export function opponentOf({ against, againstSettings, settings }: Comparison): string {
  const other = againstSettings.split(" ").filter((setting) => !settings.split(" ").includes(setting));
  return [against, ...other].join(" ").trim();
}

export function dollars(cost: number): string {
  return `$${cost.toFixed(cost < 1 ? 4 : 2)}`;
}

/** Empty if nothing was reported. */
export function describeUsage({ tokens, cost }: Usage): string {
  const counts = tokens ? [`${grouped(tokens.prompt)} in`, `${grouped(tokens.completion)} out`] : [];
  return [...counts, ...(cost === undefined ? [] : [dollars(cost)])].join(", ");
}

export function spoken(name: string): string {
  return name === "timeout_error" ? "timeout" : name.replaceAll("_", " ");
}

export function clipped(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit)}\n[${text.length - limit} more characters]` : text;
}
