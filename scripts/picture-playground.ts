/** Takes docs/playground.png. */
import { packagePath } from "../src/support/files/package.ts";
import { servePlayground } from "../src/tools/playground/server.ts";
import { launchChromium } from "./chromium.ts";

const BREAKPOINT = "12";
const HITS = 4;

const browser = await launchChromium();
const playground = await servePlayground({ port: 0 });
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 760 } });
  await page.goto(playground.url);
  await page.selectOption("#examples", "primes");
  await page.locator("#editor", { hasText: "prime" }).waitFor();
  await page.locator(".shaded").first().waitFor();
  await page.locator(".cm-lineNumbers").getByText(BREAKPOINT, { exact: true }).click();
  for (let hit = 0; hit < HITS; hit++) {
    await page.click("#continue");
    await page.locator("#play", { hasText: "Play" }).waitFor();
  }
  await page.waitForTimeout(1000);
  await page.screenshot({ path: packagePath("docs/playground.png") });
} finally {
  await Promise.all([browser.close(), playground.close()]);
}
