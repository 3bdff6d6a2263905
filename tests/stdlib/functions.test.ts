import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { evaluate } from "../../ir/evaluate.ts";
import { lower } from "../../src/api/source.ts";
import { Dice } from "../../src/support/dice.ts";
import { declarationsIn } from "../../stdlib/declarations.ts";
import { STANDARD_LIBRARY } from "../../stdlib/sources.generated.ts";

const [MIN, MAX] = [-(2n ** 31n), 2n ** 31n - 1n];

class Fault {
  constructor(readonly kind) {}
}
const need = (holds, kind) => {
  if (!holds) throw new Fault(kind);
};
const asInt = (n) => {
  need(n >= MIN && n <= MAX, "overflow");
  return n;
};
const abs = (n) => (n < 0n ? -n : n);
const sign = (n) => (n < 0n ? -1 : Number(n > 0n));
const mod = (n, m) => {
  need(m !== 0n, "division by zero");
  return ((n % m) + abs(m)) % abs(m);
};
const wrapped = (n) => BigInt.asIntN(32, n);
const gcd = (a, b) => (b === 0n ? abs(a) : gcd(b, a % b));
const root = (n, degree) => {
  need(degree >= 1n && (n >= 0n || degree % 2n === 1n), "overflow");
  let found = degree === 1n ? abs(n) : 0n;
  while (degree > 1n && (found + 1n) ** (degree > 40n ? 40n : degree) <= abs(n)) found++;
  return n < 0n ? -found : found;
};
const digitsOf = (n, base) => (abs(n) < base ? [abs(n)] : [...digitsOf(n / base, base), abs(n % base)]);
const parse = (text, base) => {
  const [, minus, digits] = /^(?:\+|(-))?(.*)$/s.exec(text);
  let n = 0n;
  need(digits !== "", "no number");
  for (const digit of digits) {
    need(!Number.isNaN(Number.parseInt(digit, Number(base))), "no number");
    n = -asInt(-(n * base + BigInt(Number.parseInt(digit, 36))));
  }
  return asInt(minus ? -n : n);
};
const order = (a, b) => (a < b ? -1 : Number(a > b));
const ascii = (text, change) => text.replace(/[a-z]/gi, (letter) => letter[change]());
const pieces = (items) => items.map((item) => `<${item}>`).join("");

const int = (values) => ({ read: "read_int()", draw: values, show: String });
const line = (read, draw, show = String) => ({ read, draw, show });
const EDGES = [MIN, MIN + 1n, -2n, -1n, 0n, 1n, 2n, 46340n, 46341n, 2147395600n, MAX - 1n, MAX];
const anyInt = (dice) =>
  dice.pick([dice.pick(EDGES), dice.pick(EDGES), BigInt(dice.corner()), BigInt(dice.int(-40, 40))]);
const text = (alphabet, most) => (dice) => dice.text(dice.int(0, most), alphabet);
const longNumber = (dice) =>
  BigInt(dice.text(dice.int(1, 22), dice.pick(["0123456789", "09", "01", "0"]))) * dice.pick([1n, -1n]);

/** How each variable of a case is read, drawn and written as a line of input. */
const VARIABLES = {
  a: int(anyInt),
  b: int(anyInt),
  m: int((dice) => BigInt(Math.max(1, Math.abs(Number(anyInt(dice))) % 2 ** 31))),
  i: int((dice) => BigInt(dice.int(-1, 5))),
  j: int((dice) => BigInt(dice.int(-1, 7))),
  base: int((dice) => BigInt(dice.pick([1, 2, 2, 3, 8, 10, 16, 31, 32, 36, 37]))),
  radix: int((dice) => BigInt(dice.pick([2, 10, 16, 36]))),
  c: line(
    "read_int() as char",
    (dice) =>
      String.fromCharCode(dice.pick([dice.int(0, 255), dice.pick([..."\t\n\r /09:@AZ[`az{"]).charCodeAt(0)])),
    (c) => c.charCodeAt(0),
  ),
  s: line("read_line()", text("aab, \tZ", 8)),
  t: line("read_line()", text("aab,", 2)),
  numeral: line("read_line()", (dice) =>
    dice.pick([`${anyInt(dice) + BigInt(dice.int(-1, 1))}`, text("-+0019fZ", 5)(dice)]),
  ),
  xs: line(
    "read_ints()",
    (dice) =>
      dice.list(dice.pick([0, 1, 2, 3, 5, 6, 130]), () =>
        dice.chance(0.2) ? anyInt(dice) : BigInt(dice.int(0, 4)),
      ),
    (xs) => xs.join(" "),
  ),
  ws: line(
    "read_line().words()",
    (dice) => dice.list(dice.int(0, 14), () => dice.text(dice.int(1, 3), "abB")),
    (ws) => ws.join(" "),
  ),
  x: line("big(read_word())", longNumber),
  y: line("big(read_word())", (dice) => dice.pick([longNumber(dice), anyInt(dice)])),
};

const inRange = (position, length) => {
  need(position >= 0 && position < length, "index");
  return Number(position);
};
const list = (items) => items.join(" ");
const SHOW_XS = "print_joined(xs, ' ');";

/** Eso, an expression or statements, and what it must print. */
// biome-ignore format: a table
const CASES = [
  ["INT_MIN, ' ', INT_MAX", () => `${MIN} ${MAX}`],
  ["abs(a)", ({ a }) => asInt(abs(a))],
  ["sign(a)", ({ a }) => sign(a)],
  ["min(a, b), ' ', max(a, b)", ({ a, b }) => list([a, b].sort(order))],
  ["clamp(a, -5, m)", ({ a, m }) => [a, -5n, m].sort(order)[1]],
  ["mod(a, b)", ({ a, b }) => mod(a, b)],
  ["add_mod(a, b, m)", ({ a, b, m }) => mod(a + b, m)],
  ["mul_mod(a, b, m)", ({ a, b, m }) => mod(a * b, m)],
  ["gcd(a, b)", ({ a, b }) => asInt(gcd(a, b))],
  ["pow(a, j)", ({ a, j }) => asInt(j < 0n ? MAX + 1n : a ** j)],
  ["pow(-2, base - 1)", ({ base }) => asInt((-2n) ** (base - 1n))],
  ["pow(-1, m)", ({ m }) => (m % 2n ? -1 : 1)],
  ["sqrt(a)", ({ a }) => root(a, 2n)],
  ["root(a, j)", ({ a, j }) => root(a, j)],
  ["root(a, m)", ({ a, m }) => root(a, m)],
  ["print_joined(digits(a), ' ');", ({ a }) => list(digitsOf(a, 10n))],
  ["print_joined(digits(a, b), ' ');", ({ a, b }) => need(b >= 2n, "overflow") ?? list(digitsOf(a, b))],
  ["from_digits(digits(a, radix), radix)", ({ a }) => asInt(abs(a))],
  ["div_floor(a, m)", ({ a, m }) => (a - mod(a, m)) / m],
  ["div_floor(m, -7)", ({ m }) => (-m - mod(-m, 7n)) / 7n],
  ["lcm(a, b)", ({ a, b }) => (a && b ? asInt(abs(a * b) / gcd(a, b)) : 0)],
  ["pow_mod(a, j, m)", ({ a, j, m }) => need(j >= 0n, "overflow") ?? mod(a ** j, m)],
  ["wrapping_add(a, b), ' ', wrapping_sub(a, b), ' ', wrapping_mul(a, b)", ({ a, b }) => list([a + b, a - b, a * b].map(wrapped))],
  ["rotate_left(a, b), ' ', rotate_right(a, b)", ({ a, b }) => list([b, -b].map((count) => wrapped((BigInt.asUintN(32, a) * (2n ** 32n + 1n)) >> (32n - (count & 31n)))))],
  ["~a, ' ', a >>> base - 1", ({ a, base }) => need(base <= 32n, "shift") ?? list([~a, wrapped(BigInt.asUintN(32, a) >> (base - 1n))])],
  ["count_ones(a)", ({ a }) => BigInt.asUintN(32, a).toString(2).replaceAll("0", "").length],

  ["is_digit(c), is_lower(c), is_upper(c), is_alpha(c), is_alnum(c), is_space(c)",
    ({ c }) => [/\d/, /[a-z]/, /[A-Z]/, /[a-zA-Z]/, /[a-zA-Z\d]/, /[ \t\r\n]/].map((kind) => kind.test(c)).join("")],
  ["to_upper(c), to_lower(c)", ({ c }) => ascii(c, "toUpperCase") + ascii(c, "toLowerCase")],
  ["digit_value(c)", ({ c }) => (/[a-zA-Z\d]/.test(c) ? Number.parseInt(c, 36) : -1)],
  ["digit_char(a)", ({ a }) => need(a >= 0n && a < 36n, "char") ?? a.toString(36)],

  ["to_upper(s), to_lower(s), s", ({ s }) => s.toUpperCase() + s.toLowerCase() + s],
  ["s.contains(t), s.index_of(t), s.starts_with(t), s.ends_with(t)",
    ({ s, t }) => `${s.includes(t)}${s.indexOf(t)}${s.startsWith(t)}${s.endsWith(t)}`],
  ["s.index_of(t, a)", ({ s, t, a }) => need(a >= 0n, "index") ?? (a > s.length ? -1 : s.indexOf(t, Number(a)))],
  ["s.contains('b'), s.index_of('b'), s.last_index_of('b'), s.count('b')",
    ({ s }) => `${s.includes("b")}${s.indexOf("b")}${s.lastIndexOf("b")}${s.split("b").length - 1}`],
  ['s.replace(t, "aa")', ({ s, t }) => (t ? s.replaceAll(t, "aa") : s)],
  ["s.trim(), '|', s.trim_start(), '|', s.trim_end()", ({ s }) => `${s.trim()}|${s.trimStart()}|${s.trimEnd()}`],
  ["t.pad_start(j, '.'), t.pad_end(j, '.'), t.pad_end(INT_MIN, '.')",
    ({ t, j }) => t.padStart(Number(j), ".") + t.padEnd(Number(j), ".") + t],
  ["for piece in s.split(',') { print('<', piece, '>'); }", ({ s }) => pieces(s.split(","))],
  ["for piece in s.split(t) { print('<', piece, '>'); }", ({ s, t }) => pieces(t ? s.split(t) : [s])],
  ["for word in s.words() { print('<', word, '>'); }", ({ s }) => pieces(s.match(/\S+/g) ?? [])],
  ["xs.join(t), ws.join('/'), s.join(t)", ({ xs, ws, s, t }) => xs.join(t) + ws.join("/") + [...s].join(t)],
  ["to_string(a), to_string(c), to_string(a < 0), to_string(s)", ({ a, c, s }) => `${a}${c}${a < 0n}${s}`],
  ["to_string(a, base)", ({ a, base }) => need(base >= 2n && base <= 36n, "overflow") ?? a.toString(Number(base))],
  ["is_number(numeral)", ({ numeral }) => /^[-+]?\d+$/.test(numeral)],
  ["parse_int(numeral)", ({ numeral }) => parse(numeral, 10n)],
  ["parse_int(numeral, radix)", ({ numeral, radix }) => parse(numeral, radix)],
  ["parse_int(to_string(a, radix).to_upper(), radix)", ({ a }) => a],

  ["xs.is_empty(), xs.contains(i), xs.count(i), ' ', xs.index_of(i), ' ', xs.last_index_of(i)",
    ({ xs, i }) => `${xs.length === 0}${xs.includes(i)}${xs.filter((x) => x === i).length} ${xs.indexOf(i)} ${xs.lastIndexOf(i)}`],
  ["xs.last()", ({ xs }) => xs[inRange(xs.length - 1, xs.length)]],
  ["xs.slice(i, j).join(' ')", ({ xs, i, j }) => list(xs.slice(inRange(i, j + 1n), inRange(j, xs.length + 1)))],
  ["t.repeat(i)", ({ t, i }) => t.repeat(inRange(i, MAX))],
  ["sum(xs)", ({ xs }) => xs.reduce((total, x) => asInt(total + x), 0n)],
  ["min(xs), ' ', max(xs)", ({ xs }) => list([xs.sort(order)[inRange(0, xs.length)], xs.at(-1)])],
  ["min(ws), ' ', max(ws)", ({ ws }) => list([ws.sort()[inRange(0, ws.length)], ws.at(-1)])],
  [`xs.sort(); ${SHOW_XS} print('/', xs.lower_bound(i));`, ({ xs, i }) => `${list(xs.sort(order))}/${xs.filter((x) => x < i).length}`],
  ['ws.sort(); s.sort(); print_joined(ws, ", "); print(s);', ({ ws, s }) => ws.sort().join(", ") + [...s].sort().join("")],
  [`xs.reverse(); ws.reverse(); ${SHOW_XS} print(ws.join(' '));`, ({ xs, ws }) => list(xs.reverse()) + list(ws.reverse())],
  [`xs.swap(i, j); ${SHOW_XS}`, ({ xs, i, j }) => list(xs.with(inRange(i, xs.length), xs[inRange(j, xs.length)]).with(Number(j), xs[i]))],
  [`xs.fill(a); ${SHOW_XS}`, ({ xs, a }) => list(xs.fill(a))],
  [`xs.append(xs); ws.append(ws); ${SHOW_XS} print(ws.join(' '));`, ({ xs, ws }) => list([...xs, ...xs]) + list([...ws, ...ws])],
  [`xs.insert(i, a); ${SHOW_XS}`, ({ xs, i, a }) => list(xs.toSpliced(inRange(i, xs.length + 1), 0, a))],
  ["ws.insert(i, t); print(ws.join(' '));", ({ ws, i, t }) => list(ws.toSpliced(inRange(i, ws.length + 1), 0, t))],
  ["print(ws.remove(i), '/', ws.join(' '));", ({ ws, i }) => `${ws.splice(inRange(i, ws.length), 1)}/${list(ws)}`],
  [`print(xs.remove(i), '/'); ${SHOW_XS}`, ({ xs, i }) => `${xs.splice(inRange(i, xs.length), 1)}/${list(xs)}`],
  [`xs.truncate(a); ${SHOW_XS}`, ({ xs, a }) => list(xs.slice(0, inRange(a, MAX + 1n)))],
  ["xs.clear(); ws.clear(); print(xs.len(), ws.len());", () => "00"],
  ["s.count(t)", ({ s, t }) => (t ? s.split(t).length - 1 : 0)],
  ["xs.sorted().join(' '), ws.reversed().join(' '), s.rev()", ({ xs, ws, s }) => list(xs.sort(order)) + list(ws.reverse()) + [...s].reverse().join("")],
  ["s.dedup(); print(s);", ({ s }) => s.replace(/(.)\1+/g, "$1")],
  ["xs[i..j].join(' ')", ({ xs, i, j }) => list(xs.slice(inRange(i, j + 1n), inRange(j, xs.length + 1)))],

  ["s.step_by(j), s.rev().step_by(j)", ({ s, j }) => need(j > 0n, "index") ?? [[...s], [...s].reverse()].map((cs) => cs.filter((_, at) => at % Number(j) === 0).join("")).join("")],
  ["for n in (a..b).step_by(m) { print(n, ' '); if n != a { break; } }", ({ a, b, m }) => [a, a + m].filter((n) => n < b).map((n) => `${n} `).join("")],
  ["for n in (a..=b).rev().step_by(m) { print(n, ' '); if n != b { break; } }", ({ a, b, m }) => [b, b - m].filter((n) => n >= a).map((n) => `${n} `).join("")],
  ["for (at, (letter, w)) in s.zip(ws).enumerate() { print(at, letter, w); }", ({ s, ws }) => ws.slice(0, s.length).map((w, at) => at + s[at] + w).join("")],
  ["xs.filter(|n| n > i).map(|n| n / 2).join(' '), xs.count()", ({ xs, i }) => list(xs.filter((n) => n > i).map((n) => n / 2n)) + xs.length],
  ["xs.any(|n| n == i), xs.all(|n| n > i), xs.fold(0, |bits, n| bits ^ n)", ({ xs, i }) => `${xs.includes(i)}${xs.every((n) => n > i)}${xs.reduce((bits, n) => bits ^ n, 0n)}`],
  ["ws.min_by_key(len), ws.max_by_key(len)", ({ ws }) => need(ws.length > 0, "empty") ?? [1, -1].map((way) => ws.toSorted((p, q) => way * (p.length - q.length))[0]).join("")],
  ["let pairs = xs.enumerate(); pairs.sort_by_key(|(_, n)| n % 3); print(pairs.map(|(at, _)| at).join(' '));", ({ xs }) => list([...xs.keys()].sort((p, q) => order(xs[p] % 3n, xs[q] % 3n)))],
  ["let o = if a > 0 { Some(a) } else { None }; print(o.is_some(), o.is_none(), o.unwrap_or(b), o.unwrap());", ({ a }) => need(a > 0n, "empty") ?? `truefalse${a}${a}`],

  ["big(a).to_string(), ' ', big(a).to_int()", ({ a }) => `${a} ${a}`],
  ["big(numeral).to_string()", ({ numeral }) => need(/^[-+]?\d+$/.test(numeral), "no number") ?? BigInt(numeral)],
  ["y.to_int()", ({ y }) => asInt(y)],
  ["compare(x, y), compare(x, x), sign(x), x == y, x.sub(x) == big(0)", ({ x, y }) => `${order(x, y)}0${sign(x)}${x === y}true`],
  ["abs(x).to_string(), ' ', neg(x).to_string()", ({ x }) => `${abs(x)} ${-x}`],
  ["add(x, y).to_string(), ' ', sub(x, y).to_string(), ' ', add(x, x).to_string()", ({ x, y }) => list([x + y, x - y, x + x])],
  ["x + a, ' ', a - x * y, ' ', x < y, a >= x", ({ x, y, a }) => `${x + a} ${a - x * y} ${x < y}${a >= x}`],
  ["mul(x, y).to_string()", ({ x, y }) => x * y],
  ["div(x, y).to_string(), ' ', rem(x, y).to_string()", ({ x, y }) => need(y !== 0n, "division by zero") ?? list([x / y, x % y])],
  ["pow(big(a), j).to_string()", ({ a, j }) => need(j >= 0n, "overflow") ?? a ** j],
];

const latin1 = (bytes) => String.fromCharCode(...bytes);

test.each(CASES)("%s", async (code, expected) => {
  const bare = code.replace(/'.'|"[^"]*"/g, "");
  const used = Object.entries(VARIABLES).filter(([name]) => new RegExp(`\\b${name}\\b`).test(bare));
  const reads = used.map(([name, { read }]) => `let ${name} = ${read};`).join("\n");
  const { program } = await lower(
    `fn main() {\n${reads}\n${/[;}]$/.test(code) ? code : `print(${code});`}\n}`,
  );
  const dice = new Dice(code);
  for (let round = 0; round < 120; round++) {
    const values = Object.fromEntries(used.map(([name, { draw }]) => [name, draw(dice)]));
    const input = used.map(([name, { show }]) => `${show(values[name])}\n`).join("");
    let wanted = "";
    try {
      wanted = `${expected(values)}`;
    } catch (thrown) {
      if (!(thrown instanceof Fault)) throw thrown;
      wanted = `fault: ${thrown.kind}`;
    }
    const { fault, output } = evaluate(program, { input, maxSteps: 1_000_000 });
    expect(fault ? `fault: ${fault.kind}` : latin1(output), JSON.stringify(input)).toBe(wanted);
  }
});

const REST = "print('|', read_all());";

// biome-ignore format: a table
test.each([
  [`skip_space(); ${REST}`, { " \t\r\n a b": "|a b", "": "|", "  ": "|" }],
  [`print(read_word()); ${REST}`, { " \n ab  c": "ab| c", "ab\r\nc": "ab|c", "ab\r\rc": "ab|\rc", "é": "é|", " ": "|" }],
  [`print_joined(read_ints(), ','); ${REST}`, {
    " 1  -2\t+3 \r\n4": "1,-2,3|4", "\n1": "|1", "": "|", "2147483647 -2147483648": "2147483647,-2147483648|",
    "2147483648": "overflow", "-2147483649": "overflow", "1 x": "no number", "1 -": "no number", "- 1": "no number", "1,2": "no number",
  }],
  [`print_joined(read_ints(3), ','); ${REST}`, { "1\n\n-2 3\n4": "1,-2,3|4", "1 2": "no number" }],
  ["for line in read_lines() { print('<', line, '>'); }", { "a\r\n\nb": "<a><><b>", "a\n": "<a>", "": "" }],
])("%s", async (code, cases) => {
  const { program } = await lower(`fn main() { ${code} }`);
  for (const [input, wanted] of Object.entries(cases)) {
    const { fault, output } = evaluate(program, { input });
    expect(fault?.kind ?? new TextDecoder().decode(output), JSON.stringify(input)).toBe(wanted);
  }
});

test("every function is documented and tested, or private", () => {
  const tests = [import.meta.url, "collections.test.ts"]
    .map((name) => readFileSync(new URL(name, import.meta.url), "utf8"))
    .join();
  for (const { text } of STANDARD_LIBRARY) {
    const functions = declarationsIn(text).declarations.filter(({ kind }) => kind === "fn");
    expect(new Set(functions.map(({ name }) => name))).toEqual(new Set(text.match(/(?<=^fn )[a-z]\w*/gm)));
    expect(functions.filter(({ name }) => !new RegExp(`\\b${name}\\(`).test(tests))).toEqual([]);
  }
});
