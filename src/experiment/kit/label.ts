/** A condition with its options, in one word: `text`, `baseline:Rust`, `library:cells,decimal:Python`. */

import { chooseName } from "../../api/names.ts";
import { UsageError } from "../../support/errors.ts";
import { CONDITIONS, type KitOptions, type KitSettings, PARTS, type PartName } from "./settings.ts";

export type ConditionOptions = Pick<KitOptions, "condition" | "parts" | "host">;

export function labelOf({ condition, parts, host }: KitSettings): string {
  const some = parts.length < PARTS.length ? parts.join(",") : "";
  return [condition, some, host].filter(Boolean).join(":");
}

/** Reads labels with commas between. The name of a part goes on with the label before it. */
export function parseLabels(text: string): ConditionOptions[] {
  const separator = new RegExp(`,(?!\\s*(?:${PARTS.join("|")})\\s*(?:[,:]|$))`, "i");
  return text.split(separator).map(parseLabel);
}

function parseLabel(label: string): ConditionOptions {
  const [name, ...details] = label.split(":").map((piece) => piece.trim());
  const condition = chooseName("condition", CONDITIONS, name);
  const hasParts =
    condition === "library" && details.length > 0 && !/^(python|javascript)$/i.test(details[0]);
  const parts = hasParts ? (details.shift()?.split(",") as PartName[]) : undefined;
  if (details.length > 1) {
    throw new UsageError(`cannot read the condition "${label}"; write it as CONDITION[:PARTS][:HOST]`);
  }
  return { condition, parts, host: details[0] };
}
