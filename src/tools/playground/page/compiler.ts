/** Keeps a translation of the latest recipe coming, however fast the recipe changes. */
import { messageOf } from "../../../support/errors.ts";
import { loadCargo } from "../carrier.ts";
import type { Recipe, Translation } from "../protocol.ts";
import { Background, Cancelled } from "./background.ts";

/** How long an outdated build may go on. A fresh worker starts cold, so a short wait is cheaper. */
const GRACE_MILLISECONDS = 1500;

export class Compiler {
  private readonly background = new Background();
  private binaryen?: Promise<Blob>;
  private latest = 0;
  private earlier: Promise<unknown> = Promise.resolve();

  /** Gives nothing if `translate` or `forget` has been called again by the time it is done. */
  async translate(recipe: Recipe): Promise<Translation | undefined> {
    const turn = ++this.latest;
    try {
      const binaryen =
        recipe.language === "eso" && recipe.tab === "wasm" ? await this.loadBinaryen() : undefined;
      await Promise.race([this.earlier, new Promise((resolve) => setTimeout(resolve, GRACE_MILLISECONDS))]);
      if (turn !== this.latest) return undefined;
      const call = this.background.call("translate", { ...recipe, binaryen });
      this.earlier = call.catch(() => {});
      const translation = await call;
      return turn === this.latest ? translation : undefined;
    } catch (thrown) {
      if (thrown instanceof Cancelled || turn !== this.latest) return undefined;
      return { diagnostics: [], refusal: `internal error: ${messageOf(thrown)}` };
    }
  }

  forget(): void {
    this.latest++;
  }

  /** Forgets, and ends a build that is under way. */
  stop(): void {
    this.forget();
    this.background.cancel();
  }

  private loadBinaryen(): Promise<Blob> {
    this.binaryen ??= loadCargo("binaryen").catch((thrown) => {
      this.binaryen = undefined;
      throw thrown;
    });
    return this.binaryen;
  }
}
