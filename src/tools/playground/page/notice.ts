import { messageOf } from "../../../support/errors.ts";
import { byId, element } from "./dom.ts";

const SHOWN_MILLISECONDS = 5000;

let timer: ReturnType<typeof setTimeout> | undefined;

/** A line in the header. Bad news stays until there is other news. */
export function notify(message: string, kind: "done" | "error" | "offer" = "done"): void {
  const notice = byId("notice");
  notice.textContent = message;
  notice.className = kind;
  clearTimeout(timer);
  if (kind === "done") timer = setTimeout(() => notice.replaceChildren(), SHOWN_MILLISECONDS);
}

export function complain(thrown: unknown): void {
  notify(messageOf(thrown), "error");
}

/** A notice with a button for each action. It stays until it is withdrawn. */
export function offer(
  message: string,
  actions: readonly (readonly [label: string, act: () => void])[],
): void {
  notify(message, "offer");
  byId("notice").append(...actions.map(([label, onclick]) => element("button", { onclick }, label)));
}

export function withdrawOffer(): void {
  if (byId("notice").className === "offer") notify("");
}
