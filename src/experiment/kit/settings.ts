/** What a kit is for. */
import { type Dialect, type Family, LANGUAGES, type Language } from "../../../runtime/types.ts";
import { chooseFamily, chooseName } from "../../api/names.ts";
import { UsageError } from "../../support/errors.ts";

export const CONDITIONS = ["direct", "baseline", "text", "library", "compiler"] as const;
export type Condition = (typeof CONDITIONS)[number];

export const PARTS = ["cells", "decimal", "arithmetic", "arrays", "std"] as const;
export type PartName = (typeof PARTS)[number];

/** Whose rules an experiment follows: ours, or those of the study that it repeats. */
export const PROTOCOLS = ["esoc", "study"] as const;
export type Protocol = (typeof PROTOCOLS)[number];

export interface KitOptions {
  readonly target: Language;
  readonly condition: Condition;
  readonly dialect?: Dialect;
  /** For `library`: what it holds. The default is all. `cells` is always among them. */
  readonly parts?: readonly PartName[];
  /** For `baseline`, `text` and `library`: the one language that generators may be written in. */
  readonly host?: string;
  /** `study` adds its advice to `library`, and its stricter rule to `direct`. */
  readonly protocol?: Protocol;
  /** Markdown for the end of AGENTS.md, such as how to fetch and submit problems. */
  readonly task?: string;
  /** `false` leaves out the local interpreter, for a harness that counts local runs. */
  readonly interpreter?: boolean;
}

export interface KitSettings extends KitOptions {
  readonly dialect: Family;
  readonly parts: readonly PartName[];
  readonly interpreter: boolean;
}

const LIBRARY_HOSTS = ["JavaScript", "Python"];

/** Throws `UsageError`. */
export function settle(options: KitOptions): KitSettings {
  const target = chooseName("target", LANGUAGES, options?.target);
  const condition = chooseName("condition", CONDITIONS, options.condition);
  if (options.parts && condition !== "library") throw new UsageError("only a library kit has parts");
  const asked = (options.parts ?? PARTS).map((part) => chooseName("part", PARTS, part));
  return {
    target,
    condition,
    dialect: chooseFamily(options.dialect),
    parts: condition === "library" ? PARTS.filter((part) => part === "cells" || asked.includes(part)) : [],
    host: options.host === undefined ? undefined : hostFor(condition, options.host),
    protocol: options.protocol && chooseName("protocol", PROTOCOLS, options.protocol),
    task: options.task,
    interpreter: options.interpreter ?? true,
  };
}

function hostFor(condition: Condition, host: string): string {
  if (condition === "library") return chooseName("host of the library", LIBRARY_HOSTS, host);
  if (condition === "direct" || condition === "compiler") {
    throw new UsageError(`a ${condition} kit has no generators, so it takes no host`);
  }
  if (!/^[A-Za-z][A-Za-z0-9+#. -]{0,29}$/.test(host)) {
    throw new UsageError(
      `a host is the name of a language, such as Python or C++, not ${JSON.stringify(host)}`,
    );
  }
  return host;
}
