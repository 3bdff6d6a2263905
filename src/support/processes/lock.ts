/**
 * Keeps two runs from paying for the same problems. Each contender writes a claim of its own, and then looks for
 * others, so at most one finds itself alone. A claim lapses when its process dies.
 *
 * proper-lockfile would not do: it takes a holder whose thread is busy, as in grading, for a dead one.
 */
import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { UsageError } from "../errors.ts";
import { attempt } from "../files/system-error.ts";
import { identityOf, isRunning } from "./identity.ts";

/** Gives the function that releases it. `guarded` names what the lock is for. Throws `UsageError`. */
export function takeLock(path: string, guarded: string): () => void {
  const [folder, prefix] = [dirname(path), `${basename(path)}@`];
  const own = `${prefix}${identityOf(process.pid)}@${randomUUID().slice(0, 8)}`;
  const remove = (claim: string): void => rmSync(join(folder, claim), { force: true });
  attempt("write", guarded, () => {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, own), "");
    for (const claim of readdirSync(folder).filter((name) => name.startsWith(prefix) && name !== own)) {
      const [holder] = claim.slice(prefix.length).split("@");
      if (isRunning(holder)) {
        remove(own);
        throw new UsageError(`process ${holder.split(" ")[0]} is writing ${guarded}; wait for it to end`);
      }
      remove(claim);
    }
  });
  return () => remove(own);
}
