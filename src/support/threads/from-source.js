// Run from the sources, a thread needs a TypeScript loader of its own.
import { register } from "tsx/esm/api";

register();
export default (await import("./worker.ts")).default;
