/** The file by which a grader claims its session. Unlike a lock, it passes to whoever asks last. */
import { randomUUID } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { attempt } from "../../support/files/system-error.ts";
import { writeAtomically } from "../../support/files/write.ts";
import { identityOf, isRunning } from "../../support/processes/identity.ts";

/** How often a grader asks whether it still holds it. */
export const WATCH_MILLISECONDS = 500;

export interface Lease {
  isHeld(): boolean;
  release(): void;
}

const pathOf = (state: string): string => join(state, "grader.pid");

export function takeLease(state: string): Lease {
  const claim = `${identityOf(process.pid)}\n${randomUUID()}\n`;
  writeAtomically(pathOf(state), claim);
  const isHeld = (): boolean => claimIn(state) === claim;
  return {
    isHeld,
    release() {
      if (isHeld()) rmSync(pathOf(state), { force: true });
    },
  };
}

export function hasGrader(state: string): boolean {
  return isRunning(claimIn(state).split("\n")[0]);
}

/** Returns when the holder has had time to notice. */
export async function revokeLease(state: string): Promise<void> {
  attempt("remove", pathOf(state), () => rmSync(pathOf(state), { force: true }));
  await sleep(2 * WATCH_MILLISECONDS);
}

function claimIn(state: string): string {
  try {
    return readFileSync(pathOf(state), "utf8");
  } catch {
    return "";
  }
}
