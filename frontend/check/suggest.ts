/** Hints for a name that is not known. */

export type NameKind = "variable" | "function" | "type" | "field" | "variant";

const SEVERAL_ARGUMENTS = 'write `println(f"n = {n}")`, or `print` for no line break';

/** Names from other languages, and what Eso has for them. */
const HABITS: Record<NameKind, readonly (readonly [names: string, hint: string])[]> = {
  variable: [
    ["True TRUE", "write `true`"],
    ["False FALSE", "write `false`"],
    ["null nil NULL undefined nullptr", "Eso has no null: use an `Option`, which is `Some(value)` or `None`"],
    ["self this", "Eso has no methods: `a.f(b)` calls `fn f(a: A, b: B)`"],
    ["console System fmt std io sys", "use `print`, `println`, `read_int` and `read_line`"],
    ["Math math", "call functions such as `abs` and `sqrt` by their plain names"],
    ["Infinity inf", "write `INT_MAX`"],
    ["pass", "an empty body is `{}`"],
    ["EOF", "`read_char()` gives 0 at the end of input, and `eof()` tests for it"],
  ],
  function: [
    ["length size strlen", "write `.len()`"],
    ["printf puts putchar log write writeln echo format Println Printf", SEVERAL_ARGUMENTS],
    ["input readline readLine gets getline scanf read", "use `read_line()`, `read_word()` or `read_int()`"],
    ["getchar getc", "write `read_char()`"],
    ["add", "write `.push(item)`, or `.insert(key)` for a `Set`"],
    [
      "sort_by sort_unstable_by",
      "write `items.sort_by_key(|x| -x)`; a tuple for a key orders by several things",
    ],
    ["iter_mut", "write `for i in 0..items.len() { items[i] += 1; }`"],
    ["forEach for_each", "write `for item in items { ... }`"],
    ["reduce", "write `items.fold(0, |total, x| total + x)`"],
    ["position findIndex", "write `items.map(|x| x > 0).index_of(true)`, which is -1 if there is none"],
    ["entry setdefault", "write `m[k] = m.get(k).unwrap_or(0) + 1;`"],
    ["windows chunks", "write `for i in 1..items.len()`, and `items[i - 1..=i]`"],
    ["dict Counter defaultdict", "write `Map::new()`, and count with `m[k] = m.get(k).unwrap_or(0) + 1;`"],
    ["set", "write `Set::new()` and `insert`; or `items.sort(); items.dedup();`"],
    ["bin hex", "write `n.to_string(2)`, with any base up to 36"],
    ["next", "take an item by its position, as in `items[0]`"],
    ["range", "write `for i in 0..n`"],
    [
      "iter chars bytes into_iter collect",
      "leave it out: `for` and `map` take an array or a string as it is",
    ],
    ["clone copy to_owned to_vec", "assignment copies: write `let copy = items;`"],
    ["str string String toString itoa", "write `to_string(n)`"],
    ["int parseInt atoi parse", "write `parse_int(text)` for a string, or `c as int` for a character"],
    ["ord charCodeAt", "write `c as int`"],
    ["chr char", "write `n as char`"],
    ["charAt at", "write `items[i]`"],
    ["substring substr", "write `text[start..end]`"],
    ["find", "write `.index_of(wanted)`, which is -1 if there is none, or `.filter(|x| x > 0)[0]`"],
    ["includes contains_key has", "write `.contains(wanted)`"],
    ["strip", "write `.trim()`"],
    [
      "assert assert_eq panic abort",
      "print a message, and `return`; `// test:` comments hold a file's tests",
    ],
    ["exit", "`return` from `main` ends the program"],
  ],
  type: [
    ["i8 i16 i32 i64 u16 u32 u64 usize isize long short number integer Integer uint", "write `int`"],
    ["u8 byte", "write `char`"],
    ["str String", 'write `string`; an empty one is `""`'],
    ["boolean Boolean", "write `bool`"],
    ["float double f32 f64", "Eso has no floating-point numbers"],
    ["void None unit", "leave out `->` and the type"],
    ["HashMap BTreeMap dict map", "write `Map`"],
    ["HashSet BTreeSet set", "write `Set`"],
    ["VecDeque deque", "write `Deque`"],
    ["BinaryHeap", "write `Heap`, which gives the least item first"],
    ["Vec list List array Array vector", "an array type is written `[int]`, and an empty array `[]`"],
  ],
  field: [["length len size count", "write `.len()`"]],
  variant: [],
};

export function suggest(kind: NameKind, name: string, known: Iterable<string>): string | undefined {
  const habit = HABITS[kind].find(([names]) => names.split(" ").includes(name));
  if (habit) return habit[1];
  const wanted = plain(name);
  let nearest: string | undefined;
  let least = Math.min(3, Math.floor(wanted.length / 3)) + 1;
  for (const candidate of known) {
    const other = plain(candidate);
    if (Math.abs(other.length - wanted.length) >= least) continue;
    const edits = distance(wanted, other);
    if (edits < least) [nearest, least] = [candidate, edits];
  }
  return nearest && `did you mean \`${nearest}\`?`;
}

function plain(name: string): string {
  return name.slice(0, 40).toLowerCase().replaceAll("_", "");
}

/** The letters to add, drop, change or swap with a neighbour, to turn one word into the other. */
function distance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(row[j - 1] + 1, rows[i - 1][j] + 1, rows[i - 1][j - 1] + +(a[i - 1] !== b[j - 1]));
      const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      if (isSwap) row[j] = Math.min(row[j], rows[i - 2][j - 2] + 1);
    }
    rows.push(row);
  }
  return rows[a.length][b.length];
}
