/** The standard library's functions on arrays, for the elements that no compiled copy takes: strings, rows, tuples. */
import type { Builder } from "../../../ir/builder.ts";
import { binary, negation, toExpr } from "../../../ir/expr.ts";
import type { ArrayVar, Expr } from "../../../ir/program.ts";
import { BOOL, BYTE } from "../../../ir/range.ts";
import type { Engine } from "../engine.ts";
import {
  append,
  BLANK,
  copy,
  elementAt,
  exprOf,
  forEach,
  minus,
  type Place,
  plus,
  push,
  type Sequence,
  type Stored,
  scalar,
  sizeOf,
  stored,
  textLiteral,
} from "../places.ts";
import {
  checkIndex,
  contains,
  dropLast,
  equal,
  insertAt,
  less,
  position,
  removeAt,
  replaceAt,
  standsAt,
  step,
  swap,
} from "../sequences.ts";
import { endOf, output, type Sink, writeJoined, writeValue } from "../text.ts";
import {
  areComparable,
  fits,
  isScalar,
  isSequence,
  isText,
  listOf,
  present,
  STRING,
  type Type,
} from "../types.ts";
import type { Fallback } from "./call-compiled.ts";
import { readable } from "./elements.ts";

/** What a function takes after the array, and whether it `orders` elements or `changes` the array. */
type Signature = readonly ("int" | "item" | "items" | "text" | "orders" | "changes")[];
// biome-ignore lint/suspicious/noConfusingVoidType: a function with no result is written as a statement
type Algorithm = (b: Builder, items: Stored, ...args: Place[]) => Place | void;

const int = (value: Parameters<typeof scalar>[1]): Place => scalar("int", value);
const bool = (value: Expr): Place => scalar("bool", value);
const empty = (b: Builder, type: Type): Stored => copy(b, BLANK, type);
const last = (items: Stored): Expr => minus(sizeOf(items), 1);

function checked(b: Builder, items: Stored, index: Expr): Place {
  checkIndex(b, index, sizeOf(items));
  return elementAt(b, items, index);
}

/** Shell's sort, with the gaps 1, 4, 13 and so on. */
function sort(b: Builder, items: Stored): void {
  const [gap, next] = [b.let("gap", 1), b.cell("next")];
  b.while(binary("lt", gap, binary("div", sizeOf(items), 9)), () =>
    b.set(gap, plus(binary("mul", gap, 3), 1)),
  );
  b.while(binary("gt", gap, 0), () => {
    b.count(next, gap, sizeOf(items), () => {
      const here = b.let("here", next);
      b.while(binary("ge", here, gap), (end) => {
        b.exitIf(negation(less(b, elementAt(b, items, here), elementAt(b, items, minus(here, gap)))), end);
        swap(b, items, here, minus(here, gap));
        b.set(here, minus(here, gap));
      });
    });
    b.set(gap, binary("div", gap, 3));
  });
}

function reverse(b: Builder, items: Stored): void {
  const [low, high] = [b.let("low", 0), b.let("high", last(items))];
  b.while(binary("lt", low, high), () => {
    swap(b, items, low, high);
    step(b, low);
    step(b, high, -1);
  });
}

function truncate(b: Builder, items: Stored, length: Place): void {
  b.faultIf(binary("lt", exprOf(length), 0), "index");
  b.while(binary("gt", sizeOf(items), exprOf(length)), () => dropLast(b, items));
}

function onCopy(change: (b: Builder, items: Stored) => void): Algorithm {
  return (b, items) => {
    const made = copy<Stored>(b, items);
    change(b, made);
    return made;
  };
}

function extreme(isBetter: (b: Builder, next: Place, best: Place) => Expr): Algorithm {
  return (b, items) => {
    const [best, next] = [b.let("best", 0), b.cell("next")];
    b.count(next, 1, sizeOf(items), () =>
      b.if(isBetter(b, elementAt(b, items, next), elementAt(b, items, best)), () => b.set(best, next)),
    );
    return checked(b, items, toExpr(best));
  };
}

function tally(b: Builder, items: Stored, test: (item: Place) => Expr): Place {
  const count = b.let("count", 0);
  forEach(b, items, (item) => b.if(test(item), () => step(b, count)));
  return int(count);
}

function joinTo(b: Builder, sink: Sink, items: Stored, separator: Place): void {
  const write = (place: Place): void => writeValue(b, sink, place, ["false", "true"]);
  writeJoined(b, items, () => write(separator), write);
}

/** A list of strings. `walk` adds to the piece so far, and `cut`s it off. */
function pieces(b: Builder, walk: (piece: Stored, cut: () => void) => void): Stored {
  const [found, piece] = [empty(b, listOf(STRING)), empty(b, STRING)];
  walk(piece, () => {
    push(b, found, piece);
    b.clear(piece.column.array as ArrayVar);
  });
  return found;
}

// biome-ignore format: a table
const ALGORITHMS: Readonly<Record<string, readonly [Signature, Algorithm]>> = {
  is_empty: [[], (_, items) => bool(binary("eq", sizeOf(items), 0))],
  last: [[], (b, items) => checked(b, items, last(items))],
  contains: [["item"], (b, items, wanted) => bool(contains(b, items, wanted))],
  count: [["item"], (b, items, wanted) => tally(b, items, (item) => equal(b, item, wanted))],
  lower_bound: [["item", "orders"], (b, items, wanted) => tally(b, items, (item) => less(b, item, wanted))],
  index_of: [["item"], (b, items, wanted) => int(position(b, items, (item) => equal(b, item, wanted)))],
  starts_with: [["items"], (b, items, prefix) => bool(standsAt(b, items, prefix as Sequence, 0))],
  min: [["orders"], extreme(less)],
  max: [["orders"], extreme((b, next, best) => less(b, best, next))],
  sort: [["orders", "changes"], sort],
  sorted: [["orders"], onCopy(sort)],
  reverse: [["changes"], reverse],
  reversed: [[], onCopy(reverse)],
  rev: [[], onCopy(reverse)],
  append: [["items", "changes"], (b, items, more) => append(b, items, more as Sequence)],
  insert: [["int", "item", "changes"], (b, items, index, item) => insertAt(b, items, exprOf(index), item)],
  remove: [["int", "changes"], (b, items, index) => removeAt(b, items, exprOf(index))],
  truncate: [["int", "changes"], truncate],
  clear: [["changes"], (b, items) => truncate(b, items, int(0))],
  print_joined: [["text", "changes"], (b, items, separator) => joinTo(b, output(b), items, separator)],
  join: [["text"], (b, items, separator) => {
    const made = empty(b, STRING);
    joinTo(b, endOf(b, made), items, separator);
    return made;
  }],
  last_index_of: [["item"], (b, items, wanted) => {
    const [found, index] = [b.let("found", -1), b.cell("index")];
    b.count(index, 0, sizeOf(items), () => b.if(equal(b, elementAt(b, items, index), wanted), () => b.set(found, index)));
    return int(found);
  }],
  ends_with: [["items"], (b, items, suffix) => {
    const [start, holds] = [b.let("start", minus(sizeOf(items), sizeOf(suffix as Sequence))), b.let("holds", 0, BOOL)];
    b.if(binary("ge", start, 0), () => b.set(holds, standsAt(b, items, suffix as Sequence, start)));
    return bool(toExpr(holds));
  }],
  slice: [["int", "int"], (b, items, start, end) => {
    const [made, index] = [empty(b, items.type), b.cell("index")];
    checkIndex(b, exprOf(end), plus(sizeOf(items), 1));
    checkIndex(b, exprOf(start), plus(exprOf(end), 1));
    b.count(index, exprOf(start), exprOf(end), () => push(b, made, elementAt(b, items, index)));
    return made;
  }],
  repeat: [["int"], (b, items, times) => {
    const made = empty(b, items.type);
    b.faultIf(binary("lt", exprOf(times), 0), "index");
    b.count(b.cell("done"), 0, exprOf(times), () => append(b, made, items));
    return made;
  }],
  dedup: [["changes"], (b, items) => {
    const kept = b.let("kept", 0);
    forEach(b, items, (item) => b.block((skip) => {
      b.if(binary("gt", kept, 0), () => b.exitIf(equal(b, item, elementAt(b, items, minus(kept, 1))), skip));
      replaceAt(b, items, kept, item);
      step(b, kept);
    }));
    truncate(b, items, int(kept));
  }],
  swap: [["int", "int", "changes"], (b, items, i, j) => {
    for (const index of [i, j]) checkIndex(b, exprOf(index), sizeOf(items));
    swap(b, items, exprOf(i), exprOf(j));
  }],
  fill: [["item", "changes"], (b, items, value) => {
    const index = b.cell("index");
    b.count(index, 0, sizeOf(items), () => replaceAt(b, items, index, value));
  }],
  words: [[], (b, text) => pieces(b, (word, cut) => {
    const endWord = (): void => b.if(binary("gt", sizeOf(word), 0), cut);
    forEach(b, text, (c) => b.if(contains(b, textLiteral(" \t\r\n"), c), endWord, () => push(b, word, c)));
    endWord();
  })],
  split: [["text"], (b, text, separator) => pieces(b, (piece, cut) => {
    if ("expr" in separator) forEach(b, text, (c) => b.if(equal(b, c, separator), cut, () => push(b, piece, c)));
    else {
      const [index, width] = [b.let("index", 0), sizeOf(separator as Sequence)];
      b.while(binary("lt", index, sizeOf(text)), () => {
        const isSeparator = binary("and", binary("gt", width, 0), standsAt(b, text, separator as Sequence, index));
        b.if(isSeparator, () => { cut(); step(b, index, width); }, () => { push(b, piece, elementAt(b, text, index)); step(b, index); });
      });
    }
    cut();
  })],
};

const ON_TEXT = ["words", "split"];
export const ALGORITHM_NAMES = [...Object.keys(ALGORITHMS), "read_lines"];

function readLines(engine: Engine): unknown {
  return engine.compute("variable", (b) =>
    pieces(b, (line, cut) =>
      b.loop((end) => {
        const next = b.cell("next", BYTE);
        b.read("peek", next);
        b.exitIf(binary("eq", next, 0), end);
        b.add({ kind: "read_line", array: line.column.array as ArrayVar });
        cut();
      }),
    ),
  );
}

export const algorithmFor: Fallback = (engine, name, args) => {
  if (name === "read_lines" && args.length === 0) return () => readLines(engine);
  const [type, ...others] = args.map((arg) => present(engine.typeOf(arg)));
  if (!Object.hasOwn(ALGORITHMS, name) || !type || !(isSequence(type) || type === "char")) return undefined;
  const [signature, algorithm] = ALGORITHMS[name];
  const element = isSequence(type) ? type.of : type;
  const params = signature.filter((word) => word !== "orders" && word !== "changes");
  const takes = (given: Type, index: number): boolean =>
    ({
      int: isScalar(given),
      text: isText(given),
      item: signature.includes("changes") ? fits(given, element) : areComparable(given, element, false),
      items: isSequence(given) && fits(given.of, element),
    })[params[index]];
  if (params.length !== others.length || !others.every(takes)) return undefined;
  if (signature.includes("orders") && !areComparable(element, element, true)) return undefined;
  if (ON_TEXT.includes(name) && element !== "char") return undefined;
  return () => {
    const [items, rest] = [readable(engine, args[0]), args.slice(1).map((arg) => engine.definite(arg))];
    const role = signature.includes("changes") ? "variable" : "result";
    return engine.compute(role, (b) => algorithm(b, stored(b, items), ...rest) ?? undefined);
  };
};
