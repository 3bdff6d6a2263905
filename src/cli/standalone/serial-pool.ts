/** Stands in for the pool in a kit's esoc, which is one file and so has no entry point for a thread. */
import type { Tasks } from "../../support/threads/tasks.ts";

export function jobsFor(): number {
  return 1;
}

export async function withPool(
  tasks: Tasks<Record<string, CallableFunction>>,
  size: number,
  use: (pool: object) => Promise<unknown>,
): Promise<unknown> {
  const module = await tasks.load();
  return use({ size, run: async (name: string, argument: unknown) => module[name](argument) });
}
