import { byId } from "./dom.ts";

const SHOWN_MILLISECONDS = 5000;

let timer: ReturnType<typeof setTimeout> | undefined;

/** A line in the header. Bad news stays until there is other news. */
export function notify(message: string, kind: "done" | "error" = "done"): void {
  const notice = byId("notice");
  notice.textContent = message;
  notice.className = kind;
  clearTimeout(timer);
  if (kind === "done") timer = setTimeout(() => notice.replaceChildren(), SHOWN_MILLISECONDS);
}
