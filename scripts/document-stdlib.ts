/** Rewrites the reference in docs/standard-library.md from the library's doc comments. */

import { libraryReference } from "../src/experiment/kit/reference.ts";
import { packagePath } from "../src/support/files/package.ts";
import { readText } from "../src/support/files/read.ts";
import { writeAtomically } from "../src/support/files/write.ts";

const path = packagePath("docs/standard-library.md");
const [introduction] = readText(path).split(/(?<=-->\n)/);
writeAtomically(path, `${introduction}\n${libraryReference()}`);
