/**
 * A command calls this before it runs a user's program on so many inputs. It does nothing here. A kit's esoc
 * has src/cli/standalone/run-meter.ts in its place, which counts the runs against a session's cap.
 */
export function countRuns(_runs: number): void {}
