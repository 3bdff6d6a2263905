import { obtain } from "../../../ir/obtain.ts";

/** What a worker can do. A task takes one argument and gives one result, both plain data. */
export const TASKS = {
  buildFile: async () => (await import("../../tools/files/build-file.ts")).buildFile,
  gradeProgram: async () => (await import("../../experiment/eval/grade.ts")).gradeProgram,
  judgeAllOwn: async () => (await import("../../tools/fuzz/oracle.ts")).judgeAllOwn,
  judgeOwn: async () => (await import("../../tools/fuzz/oracle.ts")).judgeOwn,
  loadFor: async () => (await import("../../tools/fuzz/oracle.ts")).loadFor,
  referenceFor: async () => (await import("../../tools/fuzz/oracle.ts")).referenceFor,
  runProgram: async () => (await import("../../experiment/harness/run-program.ts")).runProgram,
  testProgram: async () => (await import("../../tools/testing/test-program.ts")).testProgram,
};

export type TaskName = keyof typeof TASKS;
type TaskOf<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;
export type ArgumentOf<Name extends TaskName> = Parameters<TaskOf<Name>>[0];
export type ResultOf<Name extends TaskName> = Awaited<ReturnType<TaskOf<Name>>>;

/** Even of a module that is loaded, `import()` takes longer than a short task. */
const loaded = new Map<TaskName, Promise<unknown>>();

export async function runTask<Name extends TaskName>(
  name: Name,
  argument: ArgumentOf<Name>,
): Promise<ResultOf<Name>> {
  const task = (await obtain(loaded, name, TASKS[name])) as (argument: unknown) => ResultOf<Name>;
  return task(argument);
}
