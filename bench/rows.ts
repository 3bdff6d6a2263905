/** Measuring a set of programs from the command line, and showing a row for each. */
import type { BuildOptions } from "../src/api/build.ts";
import { FAILURE_STATUS, failWith } from "../src/cli/outcome.ts";
import { showProgress } from "../src/cli/progress.ts";
import { grouped, table } from "../src/support/format.ts";
import { print } from "../src/support/streams.ts";
import { type Example, type Measured, measure } from "./measure.ts";

export const shown = (count: number | undefined): string => (count ? grouped(count) : "-");

/** Sets a failing exit status if a program gives a wrong output. */
export async function measureAll(examples: readonly Example[], options: BuildOptions): Promise<Measured[]> {
  const measured: Measured[] = [];
  for (const example of examples) {
    showProgress(`${options.target} -O ${options.optimize}: ${example.id}`);
    measured.push(await measure(example, options));
  }
  showProgress("");
  if (measured.some(({ failures }) => failures.length > 0)) failWith(FAILURE_STATUS);
  return measured;
}

export function printRows(title: string, builds: Readonly<Record<string, readonly Measured[]>>): void {
  const columns = Object.values(builds);
  const heading = [title, ...Object.keys(builds).flatMap((name) => [`${name}: bytes`, "steps"])];
  const cellsOf = ({ bytes, steps, failures }: Measured): string[] => [
    shown(bytes),
    failures.length > 0 ? "FAIL" : shown(steps),
  ];
  const rows = columns[0].map(({ id }, index) => [
    id,
    ...columns.flatMap((column) => cellsOf(column[index])),
  ]);
  print(`${table([heading, ...rows], "lr")}\n`);
}
