import { code } from "../code.ts";
import type { Holes, Pattern } from "./pattern.ts";

/** Uses of `big`, which is beyond 32 bits. A default build must give the exact answer, or stop. */
function use(h: Holes): string {
  const limit = h.pick("2147483647", "-2147483648", "0", "k");
  return h.pick(
    "println(big);",
    `println(big ${h.ordering()} ${limit});`,
    `println(big ${h.pick("/", "%")} ${h.pick("10", "1000", "-7", "65536", "k * k + 1", "2147483647")});`,
    `println(${limit} ${h.pick("/", "%", "-")} big);`,
    `println(big ${h.pick("-", "+", "*")} ${h.pick("big", "k", "1")});`,
    `println(big ${h.pick("&", "|", "^", ">>", "<<")} 3);`,
    "println([4, 5, 6][big]);",
    "println((big as char) as int);",
    `println(${h.pick("abs(big)", "max(big, k)", "gcd(big, 12)", "big.to_string()", "sqrt(big)", "mod(big, 7)")});`,
    "{ let items = [k, big]; items.push(big - 1); for item in items { println(item); } }",
    "for i in big..big + 2 { println(i); }",
  );
}

export const OVERFLOW: Pattern = [
  1,
  [
    "+",
    "-",
    "*",
    "/",
    "%",
    "&",
    "|",
    "^",
    "<<",
    ">>",
    "array",
    "string",
    "for range",
    "for each",
    "library",
    "cast",
  ],
  (h) => {
    const growth = h.pick(
      `let big = k;\nfor i in 2..${h.between(14, 25)} { big *= i; }`,
      `let big = k;\nfor _ in 0..${h.between(32, 70)} { big += big; }`,
      `let big = ${h.pick("2147483647 - 1 + k * k", "-2147483647 - k * k - 1", "k * 65536 * 65536 + 1")};`,
      "let big = k * 100000;\nbig = big * big;",
    );
    return code`let k = ${h.below(3)} * 2 + 1;\n${growth}\n${h.several(1, 4, () => use(h))}`;
  },
];
