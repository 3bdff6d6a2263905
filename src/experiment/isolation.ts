/** What kept a run's agent from the tests, as results record it. */
import { z } from "zod";

export const isolationSchema = z.object({
  /** `mixed` is a run that was resumed under another. */
  sandbox: z.enum(["bubblewrap", "seatbelt", "container", "none", "mixed"]),
  /** `host` is all that the machine can reach, its loopback too, and `public` the internet. */
  network: z.enum(["host", "public", "allowlist", "none"]),
  /** The hosts of an `allowlist`. */
  hosts: z.array(z.string()).optional(),
  /** The paths that the user added. */
  shared: z.array(z.string()).optional(),
});

export type Isolation = z.infer<typeof isolationSchema>;

export const NO_ISOLATION: Isolation = { sandbox: "none", network: "host" };

export function describeIsolation(isolation: Isolation | undefined): string {
  if (!isolation) return "unrecorded";
  const { sandbox, network, hosts, shared } = isolation;
  return [
    sandbox === "none" ? "no sandbox" : sandbox,
    hosts ? `network to ${hosts.join(" ")}` : `${network === "none" ? "no" : network} network`,
    ...(shared?.length ? [`sharing ${shared.join(" ")}`] : []),
  ].join(", ");
}

/** Of a run that had `earlier`, and goes on with `now`. */
export function combineIsolation(earlier: Isolation | undefined, now: Isolation): Isolation {
  if (earlier?.sandbox !== now.sandbox) return { sandbox: "mixed", network: "host" };
  const shared = [...new Set([...(earlier.shared ?? []), ...(now.shared ?? [])])].sort();
  return shared.length > 0 ? { ...now, shared } : now;
}
