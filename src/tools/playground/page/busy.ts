import { setUsable } from "./dom.ts";

type Activity = "compiling" | "running" | "playing";

const going = new Set<Activity>();

/** Stop can be pressed while any of them is going on. */
export function setBusy(activity: Activity, isGoing: boolean): void {
  if (isGoing) going.add(activity);
  else going.delete(activity);
  setUsable("stop", going.size > 0);
}

export function isBusy(activity: Activity): boolean {
  return going.has(activity);
}
