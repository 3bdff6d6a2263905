/** Stands in for the pool in a kit's esoc, which is one file, and must not hold the other commands' tasks. */
import { buildFile } from "../../tools/files/build-file.ts";
import { testProgram } from "../../tools/testing/test-program.ts";

const TASKS = { buildFile, testProgram };

const pool = {
  size: 1,
  run: async (name: keyof typeof TASKS, argument: never): Promise<unknown> => TASKS[name](argument),
};

export function jobsFor(): number {
  return 1;
}

export function withPool<Result>(
  _size: number,
  use: (serial: typeof pool) => Promise<Result>,
): Promise<Result> {
  return use(pool);
}
