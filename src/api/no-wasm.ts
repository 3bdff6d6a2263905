import { UsageError } from "../support/errors.ts";

/** Stands in for src/api/wasm in a browser, by the `browser` field of package.json. */
export function runWasm(): never {
  throw new UsageError("running WebAssembly needs Node's WASI; a browser can only build it");
}
