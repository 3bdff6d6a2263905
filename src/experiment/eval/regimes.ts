/** The six ways of asking for a program. They differ in who is asked, and in what the coder is shown. */
import type { Problem } from "../../api/dataset.ts";
import { withoutThoughts } from "./extract.ts";
import type { Grade } from "./grade.ts";
import type { Regime, ReplyFault } from "./names.ts";
import { joined, type Prompt, type Prompts } from "./prompts.ts";
import type { Attempt, Reply, Role } from "./results.ts";

interface Rules {
  readonly examples: "never" | "at first" | "always";
  readonly planner?: boolean;
  readonly critic?: boolean;
  /** What the coder learns of the attempt before. */
  readonly feedback?: (prompts: Prompts, last: Attempt) => string;
}

const RULES: Readonly<Record<Regime, Rules>> = {
  zero_shot: { examples: "never" },
  few_shot: { examples: "always" },
  self_scaffolding: { examples: "at first", feedback: (prompts, last) => prompts.feedback(last) },
  textual_self_scaffolding: {
    examples: "always",
    critic: true,
    feedback: (prompts, last) => joined(prompts.program(last), prompts.review(last)),
  },
  react: { examples: "at first", planner: true, critic: true },
  eso: { examples: "at first", feedback: (prompts, last) => prompts.feedback(last) },
};

export interface Desk {
  readonly regime: Regime;
  readonly maxAttempts: number;
  readonly prompts: Prompts;
  ask(attempt: number, role: Role, prompt: Prompt): Promise<Reply>;
  extract(reply: string): string;
  grade(code: string): Promise<Grade>;
}

/** Adds to `attempts` as it goes, so that they outlast a failure of the service. */
export async function solve(problem: Problem, desk: Desk, attempts: Attempt[]): Promise<void> {
  const { prompts, maxAttempts } = desk;
  const rules = RULES[desk.regime];
  for (let index = 1; index <= maxAttempts; index++) {
    const last = attempts.at(-1);
    const calls: Attempt["calls"] = [];
    const ask = async (role: Role, prompt: Prompt): Promise<Reply> => {
      const reply = await desk.ask(index, role, prompt);
      calls.push({ role, finish_reason: reply.finish_reason, tokens: reply.tokens, cost: reply.cost });
      return reply;
    };
    const plan = rules.planner ? proseOf(await ask("planner", prompts.planner(problem, last))) : undefined;
    const examples =
      rules.examples === "never" ? "none" : rules.examples === "at first" && last ? "seen" : "shown";
    const feedback = last && rules.feedback?.(prompts, last);
    const reply = await ask("coder", prompts.coder(problem, { examples, plan, feedback, last }));
    const code = desk.extract(reply.text);
    const fault = faultOf(reply, code);
    const grade = fault ? { outcome: fault, tests: [] } : await desk.grade(code);
    const attempt: Attempt = { attempt_index: index, plan, code, ...grade, reply: reply.text, calls };
    attempts.push(attempt);
    if (rules.critic) attempt.critic_feedback = "";
    if (attempt.outcome === "solved") return;
    // A review of the last attempt would be paid for and never read.
    if (rules.critic && !fault && index < maxAttempts) {
      attempt.critic_feedback = proseOf(await ask("critic", prompts.critic(problem, attempt)));
    }
  }
}

function proseOf({ text }: Reply): string {
  return withoutThoughts(text).trim();
}

function faultOf({ finish_reason: reason }: Reply, code: string): ReplyFault | undefined {
  if (reason === "length") return "truncated";
  if (reason === "content_filter") return "refused";
  return code === "" ? "empty_reply" : undefined;
}
