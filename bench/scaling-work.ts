/** Programs of any size, for the kinds of work whose cost in Brainfuck could grow faster than the job does. */

export interface Case {
  readonly source: string;
  readonly input: string;
}

export interface Work {
  readonly name: string;
  readonly unit: "steps" | "bytes";
  /** The smaller size. The other is ten times it. */
  readonly size: number;
  /** How many times the cost may grow between the two. */
  readonly mostGrowth: number;
  make(size: number): Case;
  /** The cost of this one is taken off, to leave that of the work alone. */
  less?(size: number): Case;
}

function lines(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => line(index)).join("\n");
}

const letters = (length: number): string => "abcdefghij".repeat(length / 10);

const TO_UPPER = `fn main() {
  let a = read_line();
  for i in 0..a.len() { a[i] = to_upper(a[i]); }
  print(a);
}`;

/** The loop could change the length, so that it must be asked for each time. */
const LENGTHS = `fn main() {
  let a = read_line();
  while !eof() {
    if read_char() == '-' { a.pop(); }
    print(a.len() % 10);
  }
  print(a);
}`;

function manyArrays(count: number): Case {
  const source = `fn main() {
    let n = read_int();
    ${lines(count, (k) => `let a${k} = [n, ${k}];`)}
    let i = read_int();
    ${lines(count, (k) => `print(a${k}[i], ' ');`)}
  }`;
  return { source, input: "7 1" };
}

/** Each function takes ten lines, with a global and an array of its own. */
function manyLines(count: number): Case {
  const part = (k: number): string => `let total${k} = ${k};
    let items${k}: [int] = [];
    fn step${k}(n: int) -> int {
      if n < ${k % 7} { return total${k}; }
      items${k}.push(n + total${k});
      for item in items${k} {
        total${k} += item % ${(k % 5) + 2};
      }
      return total${k} - items${k}[0];
    }`;
  const calls = lines(
    count / 10,
    (k) => `if n % ${count / 10} == ${k} { println(step${k}(n), step${k}(n + 1)); }`,
  );
  return {
    source: `${lines(count / 10, part)}\nfn main() { while !eof() { let n = read_int(); ${calls} } }`,
    input: "9 12",
  };
}

function rotations(count: number): Case {
  const source = `fn shr(x: int, n: int) -> int { return x >> n & INT_MAX >> (n - 1); }
  fn rotr(x: int, n: int) -> int { return shr(x, n) | (x << (32 - n)); }
  fn main() {
    let x = read_int();
    ${lines(count, (k) => `x = rotr(x, ${k + 2}) ^ rotr(x, ${k + 9}) ^ shr(x, ${k + 3});`)}
    print(x);
  }`;
  return { source, input: "1779033703" };
}

export const SCALING_WORK: readonly Work[] = [
  {
    name: "`a[i] = to_upper(a[i])`, by length",
    unit: "steps",
    size: 100,
    mostGrowth: 11,
    make: (size) => ({ source: TO_UPPER, input: letters(size) }),
  },
  {
    name: "20 times `a.len()`, by length",
    unit: "steps",
    size: 100,
    mostGrowth: 1.5,
    make: (size) => ({ source: LENGTHS, input: `${letters(size)}\n${"+".repeat(21)}` }),
    less: (size) => ({ source: LENGTHS, input: `${letters(size)}\n+` }),
  },
  { name: "A program, by its arrays", unit: "bytes", size: 100, mostGrowth: 12, make: manyArrays },
  {
    name: "A program of globals and arrays, by its lines",
    unit: "bytes",
    size: 500,
    mostGrowth: 12,
    make: manyLines,
  },
  {
    name: "More lines of SHA-256's bit operations",
    unit: "bytes",
    size: 1,
    mostGrowth: 12,
    make: (size) => rotations(size + 2),
    less: () => rotations(2),
  },
];
