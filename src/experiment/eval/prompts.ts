/** What each role is told. A problem's tests reach a model only as feedback on a program that failed. */
import type { Dialect, Language } from "../../../runtime/types.ts";
import type { Problem } from "../../api/dataset.ts";
import { LANGUAGE_NAMES, languageCard } from "../kit/cards/index.ts";
import { ESO_GUIDE } from "../kit/compiler-guide.ts";
import { libraryReference } from "../kit/reference.ts";
import { examplesFor } from "./examples.ts";
import type { Written } from "./extract.ts";
import type { ReplyFault } from "./names.ts";
import type { Attempt, TestRecord } from "./results.ts";

export interface Prompt {
  readonly system: string;
  readonly user: string;
}

export interface CoderNotes {
  readonly examples?: boolean;
  readonly plan?: string;
  readonly feedback?: string;
}

const MAX_SHOWN_TESTS = 10;
const MAX_SHOWN_CHARACTERS = 500;

const NO_PROGRAM: Readonly<Record<ReplyFault, string>> = {
  empty_reply: "The last reply held no program.",
  truncated: "The last reply was cut off by the token limit, so nothing was run. A shorter one is needed.",
  refused: "The last reply was withheld, so nothing was run.",
};

export class Prompts {
  private readonly name: string;
  private readonly reference: string;

  /** Throws `UsageError` if the dialect lacks the language. */
  constructor(
    private readonly written: Written,
    language: Language,
    private readonly dialect: Dialect,
  ) {
    this.name = written === "eso" ? "Eso" : LANGUAGE_NAMES[language];
    this.reference = written === "eso" ? esoReference(language) : languageCard(language, dialect);
  }

  coder(problem: Problem, { examples, plan, feedback }: CoderNotes): Prompt {
    return {
      system: joined(
        `You write programs in ${this.name}. A program reads standard input and prints to standard output. It is right if it ends without an error and prints just the answer; only white space at the very end is ignored.`,
        `Reply with the whole program and nothing else, in one fenced block that opens with ~~~${this.written}.`,
        this.reference,
      ),
      user: joined(
        examples && this.examples(),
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
        `You plan programs that someone else will write in ${this.name}. Give the algorithm as numbered steps of pseudocode: what is stored where, how the input is read, when each loop ends, and what is printed. Write no ${this.name}.`,
        this.reference,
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
        `You review ${this.name} programs that failed their tests. Say briefly what is wrong and how to mend it, in words alone, with no code.`,
        planned && "Your reader is the planner. Say whether the fault is in the plan or in its translation.",
        this.reference,
      ),
      user: joined(
        statement(problem),
        attempt.plan && `## The plan\n\n${attempt.plan}`,
        this.results(attempt),
        "Write the review.",
      ),
    };
  }

  /** The program, and what the compiler and the interpreter made of it. */
  results(attempt: Attempt): string {
    if (attempt.tests.length === 0) return NO_PROGRAM[attempt.outcome as ReplyFault];
    const { tests, diagnostics, compiled_bytes: bytes } = attempt;
    const ran = this.written !== "eso" || bytes !== undefined;
    const numbered = tests.map((test, index) => ({ ...test, number: index + 1 }));
    const shown = numbered.toSorted((a, b) => Number(a.passed) - Number(b.passed)).slice(0, MAX_SHOWN_TESTS);
    return joined(
      this.program(attempt),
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

  program({ code, tests }: Attempt): string {
    return tests.length === 0 ? "" : `## The last program\n\n${this.fenced(code)}`;
  }

  private examples(): string {
    const sections = examplesFor(this.written, this.dialect).map(({ task, cases, program }, index) => {
      const shown = cases.map(({ input, output }) => `${literal(input)} gives ${literal(output)}`);
      return `# Example ${index + 1}\n\n${task} So ${shown.join(", and ")}.\n\n${this.fenced(program)}`;
    });
    return joined(...sections);
  }

  private fenced(code: string): string {
    const longest = (code.match(/~+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
    const fence = "~".repeat(longest + 1);
    return `${fence}${this.written}\n${code}${code.endsWith("\n") ? "" : "\n"}${fence}`;
  }
}

export function joined(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

function esoReference(target: Language): string {
  return joined(
    "# Eso",
    `Eso is a small typed language. Your program is compiled to ${LANGUAGE_NAMES[target]} and run there, under a limit of time. Arrays cost more than plain variables. An overflow or a bad index goes unnoticed, and gives a wrong answer.`,
    ESO_GUIDE,
    "# The standard library, which needs no import",
    libraryReference(),
  );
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

function literal(text: string): string {
  const more = text.length > MAX_SHOWN_CHARACTERS ? " and more" : "";
  return JSON.stringify(text.slice(0, MAX_SHOWN_CHARACTERS)) + more;
}
