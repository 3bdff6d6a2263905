/** Takes docs/playground.png. */
import { packagePath } from "../src/support/files/package.ts";
import { servePlayground } from "../src/tools/playground/server.ts";
import { launchChromium } from "./chromium.ts";

const LINES_WALKED = 12;

const browser = await launchChromium();
const playground = await servePlayground({ port: 0 });
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 760 } });
  await page.goto(playground.url);
  await page.selectOption("#examples", "fizzbuzz");
  await page.locator("#output", { hasText: "FizzBuzz" }).waitFor();
  await page.locator(".shaded").first().waitFor();
  for (let walked = 0; walked < LINES_WALKED; walked++) await page.click("#line");
  await page.locator("#editor .cm-line", { hasText: "n % 5" }).hover();
  await page.waitForTimeout(1000);
  await page.screenshot({ path: packagePath("docs/playground.png") });
} finally {
  await Promise.all([browser.close(), playground.close()]);
}
