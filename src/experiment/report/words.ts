/** Figures and names as every form of the report writes them. */
import type { Interval } from "../interval.ts";

export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

export function range({ low, high }: Interval, digits = 1): string {
  return `${(100 * low).toFixed(digits)}-${(100 * high).toFixed(digits)}%`;
}

export function spoken(name: string): string {
  return name === "timeout_error" ? "timeout" : name.replaceAll("_", " ");
}

export function clipped(text: string, limit: number): string {
  return text.length > limit ? `${text.slice(0, limit)}\n[${text.length - limit} more characters]` : text;
}
