/** The engine as a service, for the Python face: one line of JSON in, one out. */
import { Engine, type Setup } from "./engine.ts";
import { LibraryError, RunFailure } from "./errors.ts";
import { type Bookmark, bookmark } from "./parts/flow.ts";
import { unknownName } from "./spelling.ts";
import { isSequence, kindOf, typeName } from "./types.ts";

interface Request {
  /** Requests are counted, so that a later one can say `{ since: number }` for the state before this one. */
  readonly number: number;
  readonly program: number;
  readonly operation: string;
  readonly args: readonly unknown[];
  readonly file: string;
  readonly line: number;
}

export function createService(setup: Setup): (request: string) => string {
  const spelling = {
    hasFunction: (engine: Engine, name: unknown) =>
      engine.has("std") && (engine.call("stdNames", []) as unknown[]).includes(name),
    unknown: (engine: Engine, wrong: unknown, names: unknown) =>
      engine.fail(unknownName(wrong as string, names as string[])),
  };
  const programs: { engine: Engine; history: { number: number; before: Bookmark }[] }[] = [];
  /** Items, and the other things that the face only hands back. */
  const objects: object[] = [];

  function answer({ number, program, operation, args, file, line }: Request): unknown {
    programs[program] ??= {
      engine: new Engine({ ...setup, parts: [...setup.parts, spelling] }, "python"),
      history: [],
    };
    const { engine, history } = programs[program];
    history.push({ number, before: bookmark(engine) });

    const decode = (value: unknown): unknown => {
      if (Array.isArray(value)) return value.map(decode);
      if (typeof value !== "object" || value === null) return value ?? undefined;
      if ("object" in value) return objects[value.object as number];
      if ("integer" in value) return BigInt(value.integer as string);
      if ("since" in value) {
        return history[history.findLastIndex((entry) => entry.number < (value.since as number)) + 1].before;
      }
      return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, decode(part)]));
    };
    const encode = (value: unknown): unknown => {
      if (typeof value !== "object" || value === null) return value ?? null;
      if (value instanceof Uint8Array) return { bytes: [...value] };
      if ("tuple" in value) return { tuple: (value.tuple as unknown[]).map(encode) };
      const object = objects.push(value) - 1;
      if (!engine.isItem(value)) return { object };
      const { place, role, characters } = value;
      const of = isSequence(place.type) ? kindOf(place.type.of) : undefined;
      const isEmpty =
        isSequence(place.type) && /^(nothing|\(nothing, nothing\))$/.test(typeName(place.type.of));
      return { object, kind: kindOf(place.type), type: typeName(place.type), of, isEmpty, role, characters };
    };
    return { value: encode(engine.call(operation, args.map(decode), { file, line, column: 1 })) };
  }

  return (request) => {
    try {
      return JSON.stringify(answer(JSON.parse(request)));
    } catch (thrown) {
      if (!(thrown instanceof LibraryError)) throw thrown;
      const failure = thrown instanceof RunFailure && { kind: thrown.kind, output: thrown.output };
      return JSON.stringify({ error: thrown.message, file: thrown.file, line: thrown.line, ...failure });
    }
  };
}
