/** Stands in for the WebAssembly back end in a kit's esoc, which has no binaryen. */
import { type Backend, Unsupported } from "../../../backends/backend.ts";

function refuse(): never {
  throw new Unsupported("a kit cannot build WebAssembly");
}

export const backend: Backend = { target: "wasm", traits: refuse, emit: refuse };
