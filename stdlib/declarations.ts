/** What a file of the standard library declares in public: all that has a `///` comment. */

export interface Declaration {
  readonly kind: string;
  readonly name: string;
  /** As in the source, without the body. */
  readonly signature: string;
  readonly doc: string;
  /** The types of a function's parameters and result. A generic one's have `T` in them. */
  readonly params: readonly string[];
  readonly result?: string;
}

export interface Module {
  readonly title: string;
  readonly introduction: string;
  readonly declarations: readonly Declaration[];
}

/** A struct keeps its private fields to itself. */
const DOCUMENTED = /((?:^\/\/\/.*\n)+)((fn|const|struct|enum) (\w+).*?)(?: \{(?: _.*)?|;)?$/gm;

export function declarationsIn(source: string): Module {
  const text = source.replaceAll("\r\n", "\n");
  const [title, ...introduction] = Array.from(text.matchAll(/^\/\/! ?(.*)/gm), (match) => match[1]);
  const declarations = Array.from(text.matchAll(DOCUMENTED), ([, comment, signature, kind, name]) => ({
    kind,
    name,
    signature: signature.replace(/^fn /, ""),
    doc: comment
      .replace(/^\/\/\/ ?/gm, "")
      .trim()
      .replaceAll("\n", " "),
    params: Array.from(signature.matchAll(/: ([\w[\]]+)/g), (match) => match[1]),
    result: /.*\) -> (.*[^)]|\(.*)$/.exec(signature)?.[1],
  }));
  return { title, introduction: introduction.join(" ").trim(), declarations };
}

/** Whether the helper library has the function: it knows scalars, arrays of them or of strings, and `BigInt`. */
export function isInHelper({ kind, params, result = "int" }: Declaration): boolean {
  return (
    kind === "fn" &&
    [...params, result].every((type) => /^\[?(?:int|char|bool|string|T|BigInt)]?$/.test(type))
  );
}
