import type { Language } from "../../../../../runtime/types.ts";
import type { Product } from "../../protocol.ts";
import { befunge98 } from "./befunge98.ts";
import { brainfuck } from "./brainfuck.ts";
import type { Picture } from "./parts.ts";
import { shakespeare } from "./shakespeare.ts";
import { unlambda } from "./unlambda.ts";
import { whitespace } from "./whitespace.ts";

export const PICTURES: Readonly<Record<Language, (names: Product["names"]) => Picture>> = {
  brainfuck,
  befunge98,
  whitespace,
  shakespeare,
  unlambda,
};
