/** The whole standard library. */
import { AGGREGATE_FUNCTIONS } from "../aggregate-functions.generated.ts";
import { SCALAR_FUNCTIONS } from "../scalar-functions.generated.ts";
import { ALGORITHM_NAMES, algorithmFor } from "./algorithms.ts";
import { libraryPart } from "./call-compiled.ts";

export const std = libraryPart([...SCALAR_FUNCTIONS, ...AGGREGATE_FUNCTIONS], algorithmFor, ALGORITHM_NAMES);
