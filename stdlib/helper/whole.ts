/** The helper library with all its parts. */
import { CORE } from "./core.ts";
import type { Setup } from "./engine.ts";
import { arithmetic } from "./parts/arithmetic.ts";
import { arrays } from "./parts/arrays.ts";
import { decimal } from "./parts/decimal.ts";
import { std } from "./parts/std.ts";

export const WHOLE: Setup = { ...CORE, parts: [...CORE.parts, decimal, arithmetic, arrays, std] };
