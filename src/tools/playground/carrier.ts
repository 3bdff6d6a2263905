/**
 * A page that is opened from a folder may not fetch a file or start a worker from one, but it may run a
 * script. So a worker's code travels as a string, in a script that hands it to its own element.
 */
export type Cargo = "worker" | "binaryen";

export function carrierName(cargo: Cargo): string {
  return `playground-${cargo}.js`;
}

/** In a template, since JSON's escapes would double binaryen, which is mostly control characters. */
export function carrierOf(code: string): string {
  return `document.currentScript.cargo = \`${code.replace(/[\\`$]/g, "\\$&").replaceAll("\r", "\\r")}\`;\n`;
}

/** In the page. */
export function loadCargo(cargo: Cargo): Promise<Blob> {
  const script: HTMLScriptElement & { cargo?: string } = document.createElement("script");
  return new Promise<Blob>((resolve, reject) => {
    script.onload = () => resolve(new Blob([script.cargo ?? ""], { type: "text/javascript" }));
    script.onerror = () => reject(new Error(`cannot load ${carrierName(cargo)}`));
    script.src = carrierName(cargo);
    document.head.append(script);
  }).finally(() => script.remove());
}
