import { Code } from "../../../runtime/wasm-encoder.ts";

const HEADER_BYTES = 8;
const MEMORY_SECTION = 5;
const PAGE_BYTES = 65536;
const MOST_PAGES = 65535;
const HAS_MAXIMUM = 1;

export interface Limited {
  readonly code: Uint8Array;
  /** The memory that the module starts with. */
  readonly initialBytes: number;
}

/** A valid module, with a maximum written into its memory's declaration: a host can set one no other way. */
export function limitMemory(code: Uint8Array, maxBytes: number): Limited {
  let at = HEADER_BYTES;
  const number = (): number => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = code[at++];
      value += (byte & 127) * scale;
      if (!(byte & 128)) return value;
    }
  };
  while (at < code.length) {
    const start = at;
    const id = code[at++];
    const end = number() + at;
    if (id === MEMORY_SECTION && number() === 1) {
      const [flags, initial] = [number(), number()];
      const declared = flags & HAS_MAXIMUM ? number() : MOST_PAGES;
      const maximum = Math.max(initial, Math.min(declared, Math.floor(maxBytes / PAGE_BYTES)));
      const { bytes } = new Code()
        .op(1)
        .op(flags | HAS_MAXIMUM)
        .unsigned(initial)
        .unsigned(maximum);
      const section = Uint8Array.of(id, bytes.length, ...bytes);
      const limited = new Uint8Array(start + section.length + code.length - end);
      limited.set(code.subarray(0, start));
      limited.set(section, start);
      limited.set(code.subarray(end), start + section.length);
      return { code: limited, initialBytes: initial * PAGE_BYTES };
    }
    at = end;
  }
  return { code, initialBytes: 0 };
}
