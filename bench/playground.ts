/** What a large listing costs the playground's main thread, which is the one that a user waits on. */
import type { Page } from "playwright-core";
import { launchChromium } from "../scripts/chromium.ts";
import { table } from "../src/support/format.ts";
import { print } from "../src/support/streams.ts";
import { servePlayground } from "../src/tools/playground/server.ts";
import { runBenchmark } from "./command.ts";
import { hardware, markdownTable, rewritePart } from "./page.ts";

const TABS = ["brainfuck", "whitespace", "shakespeare", "unlambda"];
const STATEMENTS = 400;
const SCROLLS = 40;
const WHEEL_PIXELS = 100;
const COMPILE_MILLISECONDS = 300_000;

const SOURCE = `fn main() {
    let x = read_int();
${Array.from({ length: STATEMENTS }, (_, n) => `    x = (x * ${n + 3} + ${n}) % 1009; println(x);`).join("\n")}
}`;

/** Processor time for one scroll: by some pixels or, with none, by a share of the whole listing. */
async function scrollMilliseconds(page: Page, pixels?: number): Promise<string> {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const seconds = async (): Promise<number> =>
    (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")
      ?.value ?? 0;
  const before = await seconds();
  await page.locator("#listing .cm-scroller").evaluate(
    async (scroller, { pixels, scrolls }) => {
      for (let done = 1; done <= scrolls; done++) {
        scroller.scrollTop = done * (pixels ?? scroller.scrollHeight / (scrolls + 1));
        await new Promise(requestAnimationFrame);
        await new Promise(requestAnimationFrame);
      }
    },
    { pixels, scrolls: SCROLLS },
  );
  const spent = (await seconds()) - before;
  await session.detach();
  return ((spent * 1000) / SCROLLS).toFixed(0);
}

async function measure(page: Page): Promise<string[][]> {
  await page.locator(".shaded").first().waitFor();
  await page.setInputFiles("#file", {
    name: "long.eso",
    mimeType: "text/plain",
    buffer: Buffer.from(SOURCE),
  });
  await page.locator("#editor", { hasText: "1009" }).waitFor();
  const rows = [["Target", "Listing", "Wheel, ms", "Scroll bar, ms"]];
  for (const tab of TABS) {
    await page.click(`#tab-${tab}`);
    await page.waitForSelector("#target-pane[data-state=ready]", { timeout: COMPILE_MILLISECONDS });
    const size = await page.innerText("#bytes");
    rows.push([tab, size, await scrollMilliseconds(page, WHEEL_PIXELS), await scrollMilliseconds(page)]);
  }
  return rows;
}

await runBenchmark("bench:playground", "Time the scrolling of a large listing in Chromium", (command) =>
  command.action(async ({ dryRun }: { dryRun?: boolean }) => {
    const browser = await launchChromium();
    const playground = await servePlayground({ port: 0 });
    try {
      const page = await browser.newPage({ viewport: { width: 1360, height: 820 } });
      await page.goto(playground.url);
      const rows = await measure(page);
      print(table(rows, "lr"));
      const setting = `${hardware()}, Chromium ${browser.version()}.`;
      if (!dryRun) rewritePart("playground", `${markdownTable(rows, "lr")}\n${setting}\n`);
    } finally {
      await Promise.all([browser.close(), playground.close()]);
    }
  }),
);
