/** The page follows the system's theme, until its button says otherwise. */
import { onPress } from "./dom.ts";

const KEY = "esoc-theme";

export function setUpTheme(): void {
  const { dataset } = document.documentElement;
  const system = (): string => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  dataset.theme = stored((storage) => storage.getItem(KEY)) ?? "";
  onPress("theme", () => {
    const other = (dataset.theme || system()) === "dark" ? "light" : "dark";
    const theme = other === system() ? "" : other;
    dataset.theme = theme;
    stored((storage) => storage.setItem(KEY, theme));
  });
}

/** A browser may forbid storage. */
function stored<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
