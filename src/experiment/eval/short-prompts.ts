/**
 * The coder's prompts for a small model. Examples are turns of the conversation, and feedback is one failure. Shown
 * a program that gave a wrong answer, such a model writes it out again, so it sees only one that did not run.
 */
import type { Problem } from "../../api/dataset.ts";
import { type CoderNotes, joined, literal, type Prompt, Prompts } from "./prompts.ts";
import type { Attempt } from "./results.ts";

export class ShortPrompts extends Prompts {
  protected override readonly fence = "`";

  override coder({ description = "" }: Problem, { examples, plan, feedback, last }: CoderNotes): Prompt {
    const { name, reference } = this.subject;
    // Every attempt has them, which costs little: a server need not read the start of a prompt twice.
    const turns = (examples === "none" ? [] : this.subject.examples).map(({ task, draft, program }) => ({
      user: task,
      assistant: joined(draft && this.fenced(draft, "python"), this.fenced(program)),
    }));
    const system = joined(
      `You write programs in ${name}. A program reads standard input and prints just the answer. Reply with code and nothing else.`,
      reference,
    );
    const task = joined(description, plan && `Follow this plan:\n\n${plan}`);
    if (!(feedback && last && errorIn(last))) return { system, turns, user: joined(task, feedback) };
    turns.push({ user: task, assistant: this.fenced(last.code) });
    return { system, turns, user: joined(feedback, "Write a different program, without that error.") };
  }

  override feedback(attempt: Attempt): string {
    const test = attempt.tests.find(({ passed }) => !passed);
    if (!test) return super.feedback(attempt);
    const wanted = `For the input ${literal(test.input)}, the output is ${literal(test.expected_output)}.`;
    return joined(errorIn(attempt), !isUnbuilt(attempt) && wanted);
  }

  override program(): string {
    return "";
  }
}

function isUnbuilt({ diagnostics, compiled_bytes: bytes }: Attempt): boolean {
  return diagnostics !== undefined && bytes === undefined;
}

/** The compiler's first message, or else what stopped the first test that failed. */
function errorIn(attempt: Attempt): string | undefined {
  if (isUnbuilt(attempt)) return attempt.diagnostics?.split("\n\n", 1)[0];
  return attempt.tests.find(({ passed }) => !passed)?.stderr;
}
