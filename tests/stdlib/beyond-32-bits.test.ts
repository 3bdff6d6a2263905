// A default build may hand the library a value that has left 32 bits. It then gives the true answer, or faults.
import { expect, test } from "vitest";
import { evaluate } from "../../ir/evaluate.ts";
import { widenIntegers } from "../../ir/passes/integer-width.ts";
import { lower } from "../../src/api/source.ts";

const abs = (n) => (n < 0n ? -n : n);
const mod = (n, m) => ((n % abs(m)) + abs(m)) % abs(m);
const gcd = (a, b) => (b === 0n ? abs(a) : gcd(b, a % b));
const int = (n) => BigInt.asIntN(32, n);
function root(n, degree) {
  let found = 0n;
  for (let bit = 2n ** 64n; bit > 0n; bit /= 2n) if ((found + bit) ** degree <= abs(n)) found += bit;
  return n < 0n ? -found : found;
}
const REFUSED = () => "a fault";

const CALLS = {
  "abs(a)": abs,
  "max(a, b)": (a, b) => (a + b + abs(a - b)) / 2n,
  "mod(a, b)": mod,
  "add_mod(a, 7, abs(b))": (a, b) => mod(a + 7n, b),
  "mul_mod(a, a, abs(b))": (a, b) => mod(a * a, b),
  "pow_mod(a, 3, abs(b))": (a, b) => mod(a ** 3n, b),
  "gcd(a, b)": gcd,
  "lcm(a, b)": (a, b) => abs(a * b) / gcd(a, b),
  "pow(a, 3)": (a) => a ** 3n,
  "sqrt(abs(a))": (a) => root(abs(a), 2n),
  "root(abs(a), 2)": (a) => root(abs(a), 2n),
  "root(a, 3)": (a) => root(a, 3n),
  "digits(a).join('-')": (a) => [...`${abs(a)}`].join("-"),
  "to_string(a, 16)": (a) => a.toString(16),
  "parse_int(a.to_string())": (a) => a,
  "big(a) * b": (a, b) => a * b,
  "[a, b].min()": (a, b) => (a + b - abs(a - b)) / 2n,
  "count_ones(a)": (a) => (a < 0n ? REFUSED() : a.toString(2).replaceAll("0", "").length),
  "wrapping_add(a, b)": (a, b) => int(a + b),
  "wrapping_sub(b, a)": (a, b) => int(b - a),
  "wrapping_mul(a, b)": (a, b) => int(a * b),
  "rotate_left(a, 3)": REFUSED,
  "a >>> 1": REFUSED,
  "~a": REFUSED,
  "a & b": REFUSED,
};
const WIDE = [2n ** 31n, -(2n ** 31n) - 1n, 2n ** 32n + 5n, 10n ** 10n, -(3n ** 45n)];
const pairs = WIDE.flatMap((a) => [-6n, 1000n, ...WIDE].map((b) => [a, b]));

test.each(Object.keys(CALLS))("%s", async (call) => {
  const { program } = await lower(`fn main() { let a = read_int(); let b = read_int(); print(${call}); }`);
  widenIntegers(program);
  for (const [a, b] of pairs) {
    const { output, fault } = evaluate(program, { input: `${a} ${b}`, maxSteps: 1e6 });
    expect([`${CALLS[call](a, b)}`, "overflow"], `${a} ${b}`).toContain(
      fault?.kind ?? Buffer.from(output).toString(),
    );
  }
});
