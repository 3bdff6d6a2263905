/** Eso for a small model, which learns more from whole programs than from rules. No task is a benchmark problem. */
import type { Example } from "./examples.ts";

export const SHORT_ESO_GUIDE = `Draft the program in Python, and then translate the draft to Eso, line by line. Define no functions.

Python -> Eso
input() -> read_line()
int(input()) -> read_int()
list(map(int, input().split())) -> read_ints()
len(s) -> s.len()
s[i:j] -> s[i..j]
s[::-1] -> s.reversed()
s[::k] -> s.step_by(k)
s[-1] -> s.last()
s.split() -> s.words()
s.upper() -> s.to_upper()
x in s -> s.contains(x)
sorted(a) -> a.sorted()
sum(a) -> a.sum()
[x * 2 for x in a if x > 0] -> a.filter(|x| x > 0).map(|x| x * 2)
int(s) -> s.parse_int()
str(n) -> n.to_string()
ord(c) -> c as int
chr(n) -> n as char
a // b -> a / b
and, or, not -> &&, ||, !`;

/** None has a second function: shown one, such a model drafts many, and then translates only their calls. */
export const SHORT_ESO_EXAMPLES: readonly Required<Example>[] = [
  {
    task: "Work out the change for some tickets.\n\nInput: One line with three integers: the price, the number of tickets, and the money paid.\n\nOutput: The change, or `short` if the money is too little.",
    cases: [
      { input: "3 4 20", output: "8" },
      { input: "5 2 9", output: "short" },
    ],
    draft: `price, tickets, paid = map(int, input().split())
if paid < price * tickets:
    print("short")
else:
    print(paid - price * tickets)`,
    program: `fn main() {
    let price = read_int();
    let tickets = read_int();
    let paid = read_int();
    if paid < price * tickets {
        print("short");
    } else {
        print(paid - price * tickets);
    }
}`,
  },
  {
    task: "Write each letter of a line twice. Other characters stay single.\n\nInput: One line of 0 to 20 printable characters.\n\nOutput: The changed line.",
    cases: [
      { input: "a1 B", output: "aa1 BB" },
      { input: "", output: "" },
    ],
    draft: `line = input()
result = ""
for c in line:
    result += c
    if c.isalpha():
        result += c
print(result)`,
    program: `fn main() {
    let line = read_line();
    let result = "";
    for c in line {
        result.push(c);
        if c.is_alpha() {
            result.push(c);
        }
    }
    print(result);
}`,
  },
  {
    task: "Count how often N can be divided by 10 with no remainder.\n\nInput: One integer N, from 1 to 100000.\n\nOutput: N, then ` has `, then the count.",
    cases: [
      { input: "3000", output: "3000 has 3" },
      { input: "7", output: "7 has 0" },
    ],
    draft: `n = int(input())
rest = n
count = 0
while rest % 10 == 0:
    rest = rest // 10
    count += 1
print(f"{n} has {count}")`,
    program: `fn main() {
    let n = read_int();
    let rest = n;
    let count = 0;
    while rest % 10 == 0 {
        rest = rest / 10;
        count += 1;
    }
    print(f"{n} has {count}");
}`,
  },
  {
    task: "Find the steps between neighbours in a list.\n\nInput: A line with N, from 2 to 10. Then a line with N integers.\n\nOutput: Each integer less the one before it, with single spaces between.",
    cases: [{ input: "4\n1 4 2 2", output: "3 -2 0" }],
    draft: `n = int(input())
numbers = list(map(int, input().split()))
steps = []
for i in range(1, n):
    steps.append(numbers[i] - numbers[i - 1])
print(" ".join(map(str, steps)))`,
    program: `fn main() {
    let n = read_int();
    let numbers = read_ints();
    let steps = [];
    for i in 1..n {
        steps.push(numbers[i] - numbers[i - 1]);
    }
    print(steps.join(" "));
}`,
  },
  {
    task: "Count the words of a sentence that are longer than a given word.\n\nInput: Two lines: the given word, and the sentence.\n\nOutput: One integer.",
    cases: [{ input: "cat\nthe quick brown fox", output: "2" }],
    draft: `given = input()
sentence = input()
count = 0
for word in sentence.split():
    if len(word) > len(given):
        count += 1
print(count)`,
    program: `fn main() {
    let given = read_line();
    let sentence = read_line();
    let count = 0;
    for word in sentence.words() {
        if word.len() > given.len() {
            count += 1;
        }
    }
    print(count);
}`,
  },
];
