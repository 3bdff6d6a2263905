/** Stands in for the package `binaryen`, which is too large to load before WebAssembly is asked for. */
let binaryen: unknown;

export { binaryen as default };

export async function loadBinaryen(code: Blob): Promise<void> {
  binaryen ??= (await import(/* @vite-ignore */ URL.createObjectURL(code))).default;
}
