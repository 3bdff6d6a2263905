/** Settings of V8 that suit the Brainfuck interpreter. They hold for the whole process, so only a command sets them. */
import { setFlagsFromString } from "node:v8";

/**
 * Unrolling and peeling hundreds of small loops takes V8 longer than it then saves. Nor need each turn test the
 * stack, since compiled calls nest only so deep, and return when their fuel is spent.
 */
export function suitEngineToBrainfuck(): void {
  // V8 complains on standard error of a flag that it does not know.
  if (!process.versions.v8.startsWith("11.")) return;
  setFlagsFromString("--no-wasm-loop-unrolling");
  setFlagsFromString("--no-wasm-loop-peeling");
  setFlagsFromString("--no-wasm-stack-checks");
}
