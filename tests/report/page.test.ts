import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { findChromium, launchChromium } from "../../scripts/chromium.ts";
import { renderReport, report } from "../../src/experiment/report/index.ts";
import { folderWith, lines, originalRow, SAMPLE } from "./support.ts";

const chromium = findChromium();
if (!chromium) console.warn("skipping tests that need chromium");

const MARKUP = `"'></script><!--<script><img src=x onerror="document.title='ran'">&amp;${"w".repeat(80)}`;

test.skipIf(!chromium)("the page draws, filters and shows a model's text as text", async () => {
  const row = originalRow(MARKUP, true, `@${MARKUP}`, "12", {
    model: MARKUP,
    regime: MARKUP,
    difficulty: MARKUP,
  });
  const folder = folderWith({ "a.jsonl": SAMPLE, "b.jsonl": `${lines(row)}{"torn` });
  const url = pathToFileURL(join(folder, "report.html"));
  writeFileSync(url, await renderReport(await report(folder, { regrade: { jobs: 1 } }), "html"));

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => request.url() !== url.href && faults.push(request.url()));
  await page.goto(url.href);

  const sample = page.locator('#accuracy [data-model="mock"]');
  const [track, bar, whisker] = await Promise.all(
    [".track", ".bar", ".whisker"].map((part) => sample.locator(part).boundingBox()),
  );
  expect(bar.width / track.width).toBeCloseTo(0.5, 2);
  expect((whisker.x - track.x) / track.width).toBeCloseTo(0.095, 2);
  expect(await sample.locator(".figures").textContent()).toBe("50.0% 9.5–90.5% 1/2");
  expect(await page.locator(".warnings").textContent()).toContain("b.jsonl:2: the last line is torn");

  await page.selectOption('select[name="model"]', MARKUP);
  expect(await sample.isVisible()).toBe(false);
  expect(await page.locator("#accuracy .label span:visible").allTextContents()).toEqual([MARKUP]);
  await page.click("#changes button");
  expect(await page.locator("dialog h2").textContent()).toBe(`${MARKUP}: wrong output`);
  expect(await page.locator("dd.Program").textContent()).toBe(`@${MARKUP}`);
  await page.keyboard.press("Escape");

  await page.selectOption('select[name="model"]', "");
  await page.locator('#problems [data-model="mock"] button').first().focus();
  for (const key of ["ArrowRight", "Enter"]) await page.keyboard.press(key);
  expect(await page.locator("dialog h2").textContent()).toBe("P2: wrong output");

  for (const width of [1280, 360]) {
    await page.setViewportSize({ width, height: 800 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  }
  expect([await page.title(), await page.locator("img").count(), faults]).toEqual(["esoc report", 0, []]);
});
