/** It is the same in every condition: only the workspace differs. */
export const PROMPT =
  "Read AGENTS.md in the current folder, and follow it. Start with `./harness fetch`, and keep working until " +
  "the harness says that no problem is left. Nobody will answer questions.";
