/** A link's fragment: the settings and a `version` as JSON, deflated, in URL-safe Base64. */
import { BLANK, CHOICES, MAX_SOURCE_BYTES, type Settings } from "./settings.ts";

/** Version 1 had none of the flags. */
const VERSION = 2;
/** Chromium takes an address of 2 MB. */
const MAX_FRAGMENT = 2_000_000;

export function stored(settings: Settings): object {
  return { version: VERSION, ...settings };
}

/** Throws an error that says why, if no link can hold them. */
export async function fragmentOf(settings: Settings): Promise<string> {
  const json = new Blob([JSON.stringify(stored(settings))]);
  const tooLarge = new Error("This program is too large for a link.");
  if (json.size > MAX_SOURCE_BYTES) throw tooLarge;
  const packed = await new Response(
    json.stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  if (base64.length > MAX_FRAGMENT) throw tooLarge;
  return `#${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Throws an error that says what is wrong with the link. */
export async function settingsIn(fragment: string): Promise<Settings> {
  return settingsFrom(await unpack(fragment).catch(() => null));
}

/** The reverse of `stored`. A setting that is not there has its default. */
export function settingsFrom(held: Record<string, unknown> | null): Settings {
  const damaged = new Error("This link is damaged, or was cut short.");
  if (typeof held?.version !== "number") throw damaged;
  if (held.version !== VERSION && held.version !== 1)
    throw new Error("This link is from another version of esoc.");
  const entries = Object.entries(BLANK).map(([name, blank]) => {
    const value = held[name] ?? blank;
    const choices: readonly unknown[] | undefined = CHOICES[name as keyof typeof CHOICES];
    if (typeof value !== typeof blank || choices?.includes(value) === false) throw damaged;
    return [name, value];
  });
  return Object.fromEntries(entries);
}

async function unpack(fragment: string): Promise<Record<string, unknown> | null> {
  const binary = atob(fragment.slice(1).replaceAll("-", "+").replaceAll("_", "/"));
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MAX_SOURCE_BYTES) throw new RangeError("too large");
      controller.enqueue(chunk);
    },
  });
  const packed = new Blob([Uint8Array.from(binary, (byte) => byte.charCodeAt(0))]).stream();
  const reader = packed.pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded);
  return new Response(reader).json();
}
