/**
 * Keeps the work in the address, so that a reload loses nothing. That takes a moment, and has a limit of size, so
 * what is not there yet when the page is left waits in the tab's own storage.
 */
import { fragmentOf, settingsFrom, settingsIn, stored } from "./link.ts";
import { complain } from "./notice.ts";
import type { Settings } from "./settings.ts";

const SAVE_MILLISECONDS = 400;
const DRAFT = "esoc-draft";

export class Address {
  private unsaved?: Settings;
  private timer?: ReturnType<typeof setTimeout>;

  constructor() {
    addEventListener("beforeunload", (event) => this.keepDraft() || event.preventDefault());
    // Phones leave a page with no warning.
    addEventListener("pagehide", () => this.keepDraft());
    addEventListener("pageshow", ({ persisted }) => persisted && takeDraft());
  }

  /** The work that the address stands for. Throws an error that says what is wrong with a link. */
  async read(): Promise<{ settings?: Settings; isDraft: boolean }> {
    const draft = takeDraft();
    if (draft) return { settings: draft, isDraft: true };
    return { settings: location.hash ? await settingsIn(location.hash) : undefined, isDraft: false };
  }

  /** Throws an error that says why, if no link can hold the work. */
  async save(settings: Settings): Promise<void> {
    this.unsaved = settings;
    const fragment = await fragmentOf(settings);
    if (settings !== this.unsaved) return;
    history.replaceState(null, "", fragment);
    this.markSaved();
  }

  saveSoon(settings: Settings): void {
    clearTimeout(this.timer);
    this.unsaved = settings;
    this.timer = setTimeout(() => this.save(settings).catch(complain), SAVE_MILLISECONDS);
  }

  markSaved(): void {
    clearTimeout(this.timer);
    this.unsaved = undefined;
  }

  /** Whether the work is safe. The browser may refuse to store it. */
  private keepDraft(): boolean {
    if (!this.unsaved) return true;
    try {
      sessionStorage.setItem(DRAFT, JSON.stringify({ ...stored(this.unsaved), over: location.href }));
      return true;
    } catch {
      return false;
    }
  }
}

/** A draft counts only at the address that it was written over. */
function takeDraft(): Settings | undefined {
  try {
    const draft = JSON.parse(sessionStorage.getItem(DRAFT) ?? "null");
    if (draft?.over !== location.href) return undefined;
    sessionStorage.removeItem(DRAFT);
    return settingsFrom(draft);
  } catch {
    return undefined;
  }
}
