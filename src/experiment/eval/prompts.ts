/** What each role is told. A problem's tests reach a model only as feedback on a program that failed. */
import type { Problem } from "../../api/dataset.ts";
import type { ReplyFault } from "./names.ts";
import type { Attempt, TestRecord } from "./results.ts";
import type { Subject } from "./subject.ts";

export interface Prompt {
  readonly system: string;
  /** The conversation so far. */
  readonly turns?: readonly { readonly user: string; readonly assistant: string }[];
  readonly user: string;
}

export interface CoderNotes {
  /** `seen` if the regime showed them with the first attempt only. */
  readonly examples: "none" | "shown" | "seen";
  readonly plan?: string;
  readonly feedback?: string;
  readonly last?: Attempt;
}

const MAX_SHOWN_TESTS = 10;
const MAX_SHOWN_CHARACTERS = 500;

const NO_PROGRAM: Readonly<Record<ReplyFault, string>> = {
  empty_reply: "The last reply held no program.",
  truncated: "The last reply was cut off by the token limit, so nothing was run. A shorter one is needed.",
  refused: "The last reply was withheld, so nothing was run.",
};

export class Prompts {
  protected readonly fence: string = "~";

  constructor(protected readonly subject: Subject) {}

  coder(problem: Problem, { examples, plan, feedback }: CoderNotes): Prompt {
    return {
      system: joined(
        `You write programs in ${this.subject.name}. A program reads standard input and prints to standard output. It is right if it ends without an error and prints just the answer; only white space at the very end is ignored.`,
        `Reply with the whole program and nothing else, in one fenced block that opens with ~~~${this.subject.label}.`,
        this.subject.reference,
      ),
      user: joined(
        examples === "shown" && this.examples(),
        statement(problem),
        plan && `## The plan to follow\n\n${plan}`,
        feedback,
        feedback ? "Write the corrected program." : "Write the program.",
      ),
    };
  }

  planner(problem: Problem, last: Attempt | undefined): Prompt {
    return {
      system: joined(
        `You plan programs that someone else will write in ${this.subject.name}. Give the algorithm as numbered steps of pseudocode: what is stored where, how the input is read, when each loop ends, and what is printed. Write no ${this.subject.name}.`,
        this.subject.reference,
      ),
      user: joined(
        statement(problem),
        last?.plan && `## The last plan, which led to a failure\n\n${last.plan}`,
        last && this.review(last),
        last ? "Write a better plan." : "Write the plan.",
      ),
    };
  }

  critic(problem: Problem, attempt: Attempt): Prompt {
    const planned = attempt.plan !== undefined;
    return {
      system: joined(
        `You review ${this.subject.name} programs that failed their tests. Say briefly what is wrong and how to mend it, in words alone, with no code.`,
        planned && "Your reader is the planner. Say whether the fault is in the plan or in its translation.",
        this.subject.reference,
      ),
      user: joined(
        statement(problem),
        attempt.plan && `## The plan\n\n${attempt.plan}`,
        this.results(attempt),
        "Write the review.",
      ),
    };
  }

  /** What the coder learns of its last attempt, where there is no critic. */
  feedback(attempt: Attempt): string {
    return this.results(attempt);
  }

  /** The program, and what the compiler and the interpreter made of it. */
  private results(attempt: Attempt): string {
    if (attempt.tests.length === 0) return NO_PROGRAM[attempt.outcome as ReplyFault];
    const { tests, diagnostics, compiled_bytes: bytes } = attempt;
    const ran = !diagnostics || bytes !== undefined;
    const numbered = tests.map((test, index) => ({ ...test, number: index + 1 }));
    const shown = numbered.toSorted((a, b) => Number(a.passed) - Number(b.passed)).slice(0, MAX_SHOWN_TESTS);
    return joined(
      this.listing(attempt),
      diagnostics && `## The compiler's messages\n\n${diagnostics}`,
      ran && `## Its tests: ${tests.filter(({ passed }) => passed).length} of ${tests.length} passed`,
      ran && shown.map(describeTest).join("\n\n"),
    );
  }

  /** The critic's words, or why there was nothing to review. */
  review(attempt: Attempt): string {
    if (attempt.tests.length === 0) return NO_PROGRAM[attempt.outcome as ReplyFault];
    return `## A review of the last program\n\n${attempt.critic_feedback || "It failed its tests."}`;
  }

  /** What reminds the coder of its last program. */
  program(attempt: Attempt): string {
    return this.listing(attempt);
  }

  private listing({ code, tests }: Attempt): string {
    return tests.length === 0 ? "" : `## The last program\n\n${this.fenced(code)}`;
  }

  private examples(): string {
    const sections = this.subject.examples.map(({ task, cases, program }, index) => {
      const shown = cases.map(({ input, output }) => `${literal(input)} gives ${literal(output)}`);
      return `# Example ${index + 1}\n\n${task} So ${shown.join(", and ")}.\n\n${this.fenced(program)}`;
    });
    return joined(...sections);
  }

  protected fenced(code: string, label = this.subject.label): string {
    const longest = (code.match(new RegExp(`${this.fence}+`, "g")) ?? []).reduce(
      (most, run) => Math.max(most, run.length),
      2,
    );
    const fence = this.fence.repeat(longest + 1);
    return `${fence}${label}\n${code}${code.endsWith("\n") ? "" : "\n"}${fence}`;
  }
}

export function messagesOf({ system, turns = [], user }: Prompt): { role: string; content: string }[] {
  const earlier = turns.flatMap(({ user, assistant }) => [
    { role: "user", content: user },
    { role: "assistant", content: assistant },
  ]);
  return [{ role: "system", content: system }, ...earlier, { role: "user", content: user }];
}

export function joined(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

function statement({ id, title, description }: Problem): string {
  return `# Problem ${id}${title ? `: ${title}` : ""}\n\n${description}`;
}

function describeTest(test: TestRecord & { number: number }): string {
  const verdict = test.error_type === "ok" ? "wrong output" : test.error_type.replace("_", " ");
  return [
    `Test ${test.number}: ${test.passed ? "passed" : verdict}`,
    `Input: ${literal(test.input)}`,
    `Expected: ${literal(test.expected_output)}`,
    ...(test.passed ? [] : [`Printed: ${literal(test.actual_output)}`]),
    ...(test.stderr ? [test.stderr] : []),
  ].join("\n");
}

export function literal(text: string): string {
  const more = text.length > MAX_SHOWN_CHARACTERS ? " and more" : "";
  return JSON.stringify(text.slice(0, MAX_SHOWN_CHARACTERS)) + more;
}
