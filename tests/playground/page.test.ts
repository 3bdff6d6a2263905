// The page in Chromium and in Firefox, as an installed `esoc playground` serves and writes it.
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { findChromium, launchChromium } from "../../scripts/chromium.ts";
import { buildPlayground } from "../../scripts/playground.ts";
import { build, LANGUAGES, profile } from "../../src/index.ts";
import { grouped } from "../../src/support/format.ts";
import { hasProgram } from "../support/outside.ts";
import { installedPackage } from "../support/package.ts";

const chromium = findChromium();
if (!chromium) console.warn("skipping tests that need chromium");
const { home, workspace } = await installedPackage();

const PATIENCE = { timeout: 60_000, interval: 100 };
const DOUBLE = "fn main() {\n    let n = read_int();\n    println(n + n);\n}";
const SAMPLE_LINK = readFileSync(new URL("link-version-1.txt", import.meta.url), "utf8").trim();

const space = workspace();
let server = null;
let address = "";

beforeAll(async () => {
  await buildPlayground(join(home, "dist/playground"));
  server = spawn("esoc", ["playground", "--port", "0"], { env: space.env });
  address = String(await once(server.stdout, "data")).trim();
});
afterAll(() => server?.kill());

describe.skipIf(!chromium)("the playground", () => {
  const faults = [];
  let browser = null;
  let page = null;

  beforeAll(async () => {
    browser = await launchChromium();
    const permissions = ["clipboard-read", "clipboard-write"];
    page = await (
      await browser.newContext({ permissions, viewport: { width: 1200, height: 800 } })
    ).newPage();
    page.setDefaultTimeout(PATIENCE.timeout);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => {
      if (![address, "blob:", "file:"].some((own) => request.url().startsWith(own)))
        faults.push(request.url());
    });
    await page.goto(address);
  });
  afterEach(() => expect(faults.splice(0)).toEqual([]));
  afterAll(() => browser?.close());

  const textOf = async (selector) => (await page.locator(selector).allTextContents()).join("\n");
  const shown = (selector) => expect.poll(() => textOf(selector), { ...PATIENCE, message: selector });
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  const sourceLine = (number) => page.locator("#editor .cm-line").nth(number - 1);
  const openFile = (name, content) =>
    page.setInputFiles("#file", { name, mimeType: "text/plain", buffer: Buffer.from(content) });

  async function paste(text) {
    await page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await page.focus("#editor .cm-content");
    await page.keyboard.press("ControlOrMeta+A");
    await page.keyboard.press("ControlOrMeta+V");
  }

  async function expectOutput(text) {
    await shown("#verdict").toMatch(/^Finished/);
    await shown("#output .cm-line").toBe(text);
  }

  async function start(source, tab, input = "") {
    await paste(source);
    await page.fill("#input", input);
    await page.click(`#tab-${tab}`);
    await page.waitForSelector("#target-pane[data-state=ready]");
  }

  test("opens on sum.eso, already run, and offers examples with their input", async () => {
    await expectOutput("42\n");
    await page.selectOption("#examples", "E08");
    await shown("#editor").toContain("backwards");
    await expectOutput([...(await page.inputValue("#input")).trimEnd()].reverse().join(""));
  });

  test("shows a diagnostic in place as a program is typed, until it is mended", async () => {
    await page.focus("#editor .cm-content");
    await page.keyboard.press("ControlOrMeta+A");
    await page.keyboard.press("Delete");
    await page.keyboard.type("fn main() {\nlet total = 7;\nprint(totl);");
    await shown("#problems").toMatch(/^3:11 error unknown variable `totl`.*`total`/);
    expect(await textOf("#editor .cm-lintRange-error")).toBe("totl");
    expect(await textOf("#editor .keyword")).toBe("fn\nlet");
    expect(await textOf("#obstacle")).toBe("The source has 1 error.");
    await page.click("#problems .problem");
    for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "a"]) await page.keyboard.press(key);
    await expectOutput("7");
    expect(await textOf("#problems")).toBe("");
  });

  test.each(LANGUAGES)("runs and steps on %s, with the API's figures", async (target) => {
    await start(DOUBLE, target, "21");
    const { bytes, steps, lines } = await profile(DOUBLE, { target, input: "21" });
    await expectOutput("42\n");
    expect(await textOf("#bytes")).toBe(`${grouped(bytes)} bytes`);
    expect(await textOf("#steps")).toBe(`${grouped(steps)} steps`);
    const third = lines.find(({ line }) => line === 3);
    await sourceLine(3).hover();
    await shown("#pointed").toBe(`line 3: ${grouped(third.bytes)} bytes, ${grouped(third.steps)} steps`);
    const costly = lines.filter((line) => line.steps > 0 && line.file === third.file);
    expect(await page.locator(".shaded").count()).toBe(costly.length);

    await page.uncheck("#debug");
    for (const button of ["#step", "#step", "#step", "#back"]) await page.click(button);
    await shown("#position").toMatch(/^Step 2\b/);
    expect(await textOf("#listing .running")).not.toBe("");
    await page.selectOption("#speed", "1000000");
    await page.click("#play");
    await shown("#position").toBe(`Step ${grouped(steps)} · finished`);
    expect(await textOf("#printed")).toBe("42↵");

    await page.check("#debug");
    for (const button of ["#line", "#line"]) await page.click(button);
    await shown("#variables .variable").toBe("n 21");
    expect(await textOf(".running-line")).toContain("println");
    expect(await textOf("#debug-note")).toContain("debug build");
    await page.click("#continue");
    await shown("#position").toMatch(/finished$/);
    expect(await textOf("#printed")).toBe("42↵");
  });

  test("runs on the evaluator, which shows a fault's line", async () => {
    await start(DOUBLE, "ir", "21");
    await expectOutput("42\n");
    await sourceLine(3).hover();
    await shown("#listing .lit").toContain("write_int");
    await page.fill("#input", "2147483647");
    await shown("#verdict").toBe("runtime error at line 3: overflow");
    expect(await page.getAttribute(".failed-line", "data-fault")).toBe("overflow");
    expect(await page.getAttribute("#verdict", "data-hint")).toMatch(/^an `int` is/);
    await page.click("#continue");
    await shown("#position").toMatch(/line 3 · overflow$/);
    expect(await textOf("#variables .variable")).toBe("n 2147483647");
  });

  test("builds with the dialect, level and checks that are chosen", async () => {
    await start(DOUBLE, "shakespeare", "2147483647");
    await page.selectOption("#dialect", "esolang-bench");
    await shown("#obstacle").toContain("esolang-bench");
    await page.click("#tab-whitespace");
    await page.selectOption("#optimize", "none");
    await page.selectOption("#checks", "checked");
    await shown("#verdict").toMatch(/line 3: overflow$/);
    await shown("#output .cm-line").toBe("\nerror: overflow\n");
    const options = { target: "whitespace", dialect: "esolang-bench", optimize: "none", checked: true };
    const { text } = await build(DOUBLE, options);
    await page.click("#copy");
    await expect.poll(clipboard, PATIENCE).toBe(text);
    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
    expect([download.suggestedFilename(), readFileSync(await download.path(), "utf8")]).toEqual([
      "main.ws",
      text,
    ]);
    await page.selectOption("#checks", "default");
    await page.selectOption("#optimize", "speed");
    await page.selectOption("#dialect", "standard");
  });

  test("lights a line's code, and the line of the code pointed at", async () => {
    await start(DOUBLE, "whitespace", "21");
    await sourceLine(3).hover();
    await shown("#listing .lit").toMatch(/→↵·→ +printi/);
    expect(await textOf("#listing .lit")).not.toContain("readc");
    await sourceLine(2).hover();
    await shown("#listing .cm-line:first-child .lit").not.toBe("");
    await page.locator("#listing .cm-line").first().hover();
    await shown("#editor .lit-line").toContain("read_int");
  });

  const BRANCHES = `fn main() {
let n = read_int();
for i in 0..2 {
if n > 5 {
print("big");
} else {
print(10 / (n - i));
}
}
}`;
  const runningLine = async () => Number(/line (\d+)/.exec(await textOf("#position"))?.[1]);
  const lineNumber = (number) => page.locator(".cm-lineNumbers").getByText(String(number), { exact: true });

  test("Line marks only the lines that run, and a fault shows at its own", async () => {
    await start(BRANCHES, "unlambda", "1");
    for (const line of [2, 3, 4, 7, 4, 7]) {
      await page.click("#line");
      await expect.poll(runningLine, PATIENCE).toBe(line);
      expect(await textOf(".running-line")).toBe(BRANCHES.split("\n")[line - 1]);
    }
    await page.click("#line");
    await shown("#position").toMatch(/line 7 · division by zero$/);
    await shown(".failed-line").toBe("print(10 / (n - i));");
    expect(await textOf("#variables .variable")).toBe("n 1\ni 1");
  });

  test("stops at a breakpoint, which keeps its line when the source is formatted", async () => {
    await start(`${BRANCHES.replace("\n", " ")}`, "whitespace", "2");
    await lineNumber(6).click();
    await page.click("#format");
    await shown("#editor .cm-line").toContain("\n            print(10 / (n - i));\n");
    expect(await textOf(".cm-lineNumbers .breakpoint")).toBe("7");
    await expectOutput("510");
    for (const turn of [0, 1]) {
      await page.click("#continue");
      await shown("#variables .variable").toBe(`n 2\ni ${turn}`);
    }
    expect([await runningLine(), await textOf("#printed")]).toEqual([7, "5"]);
    await page.click("#reset");
    expect(await textOf("#debug-note")).toBe("");

    await paste("+++\n[-]\n+.");
    await page.keyboard.press("F9");
    await expectOutput("␁");
    await page.click("#continue");
    await shown("#position").toBe("Step 10 · line 3");
  });

  test("describes a name, completes a field, and makes fixes", async () => {
    await paste('struct P { width: int }\nfn main() {\n    int n = 4;\n    printf("%d", gcd(n, 6));\n}');
    await page.click("#problems .fix >> nth=0");
    await shown("#editor .cm-line").toContain("let n");
    await shown("#problems").not.toContain("`let`");
    await page.click("#fix");
    await expectOutput("2");
    await page.locator("#editor .call", { hasText: "gcd" }).hover();
    await shown(".description").toMatch(/^fn gcd\(.*greatest common divisor/s);
    await page.focus("#editor .cm-content");
    for (const key of ["ControlOrMeta+End", "ArrowLeft"]) await page.keyboard.press(key);
    await page.keyboard.type("let p = P { width: 1 }; p.");
    await shown(".cm-tooltip-autocomplete li >> nth=0").toBe("width: int");
    await page.click("#format");
    await shown("#notice").toContain("syntax error");
  });

  test("takes the command line's other options", async () => {
    await start("fn main() { print(read_line().reversed()); }", "befunge98", "abcdef");
    await page.selectOption("#dialect", "esolang-agentic");
    await expectOutput("fedcba");
    await page.click("#options");
    await page.fill("#memory", "4");
    await shown("#verdict").toBe("runtime error at line 1: out of memory");
    await page.fill("#memory", "four");
    await shown("#obstacle").toBe("--memory takes a whole number");
    await page.selectOption("#dialect", "standard");
    await expectOutput("fedcba");

    await paste("<+++++[>++++++++++<-]>.");
    await shown("#verdict").toContain("left of cell 0");
    await page.fill("#tape", "both");
    await expectOutput("2");
    await page.click("#step");
    await shown("#picture h3").toMatch(/cell -1 /);
    await page.fill("#maxSteps", "5");
    await shown("#verdict").toContain("limit of 5 steps");
    expect(await textOf("#options")).toBe("Options (2)");
    for (const field of ["#tape", "#maxSteps"]) await page.fill(field, "");
    await page.click("#options");
  });

  test("names the tape's cells", async () => {
    await start(DOUBLE, "brainfuck", "21");
    const { names } = (await build(DOUBLE, { target: "brainfuck" })).sourceMap;
    const [address, name] = Object.entries(names)[0];
    await shown("#position").toMatch(/^Step 0/);
    expect(await page.locator(".cell").nth(Number(address)).getAttribute("title")).toBe(name);
  });

  test("stops an endless loop, by itself at first, and then when it is told to", async () => {
    await start('fn main() { print("on"); while true {} }', "befunge98");
    await shown("#verdict").toMatch(/^Stopped after 2 seconds/);
    await page.keyboard.press("ControlOrMeta+Enter");
    await shown("#verdict").toBe("Running…");
    await page.selectOption("#speed", "60");
    await page.click("#play");
    await shown("#printed").toBe("on");
    // The run has a worker of its own, which may be behind the stepper's.
    await shown("[data-state=running] #output .cm-line").toBe("on");
    await page.click("#stop");
    await shown("#verdict").toBe("Stopped.");
    expect([await textOf("#output .cm-line"), await textOf("#play")]).toEqual(["on", "Play"]);
  });

  test("shows no earlier output for a run that is stopped before it starts", async () => {
    await start(DOUBLE, "befunge98", "21");
    await expectOutput("42\n");
    await page.evaluate(() => {
      for (const id of ["run", "stop"]) document.getElementById(id).click();
    });
    expect([await textOf("#verdict"), await textOf("#output .cm-line")]).toEqual(["Stopped.", ""]);
  });

  const PLAY = `A test.\nAjax, a man.\nFord, another.\nAct I: One.\nScene I: Two.\n[Enter Ajax and Ford]
Ajax: You are a big cat! Open your heart!\n[Exeunt]`;

  test.each([
    ["brainfuck", "+++++[>++++++++++<-]>.", 5, ".cell.here b", "5"],
    ["befunge98", 'v\n>"2",@', 4, "#picture h3 >> nth=0", "Pointer at 3,1, heading east, in a string"],
    ["whitespace", "   \t \n\t\n \t\n\n\n", 1, "#picture .row", "2"],
    ["shakespeare", PLAY, 2, ".stage .row", "Ajax0\nFord2"],
    ["unlambda", "`.2i", 1, "#picture .row", "resulti"],
  ])("knows pasted %s, runs it and draws it", async (language, program, steps, part, drawn) => {
    await paste(program);
    await expect.poll(() => page.inputValue("#language"), PATIENCE).toBe(language);
    await expectOutput("2");
    for (let step = 0; step < steps; step++) await page.click("#step");
    await shown(part).toBe(drawn);
  });

  test("shows where an esolang program is wrong", async () => {
    await paste("++++++[>+\n]]");
    await shown("#problems").toMatch(/^2:2 error/);
    await paste("+++++\n<");
    await shown("#verdict").toBe("runtime error at line 2: the pointer moved left of cell 0");
  });

  test("opens files as people save them, and says why it cannot", async () => {
    await openFile("A.ESO", Buffer.from('\ufefffn main() {\r\n    print("é");\r\n}', "utf16le"));
    await expectOutput("é");
    await openFile("b.eso", Buffer.from('fn main() {\n    print("é");\n}', "latin1"));
    await shown("#notice").toBe("cannot read b.eso: line 2 is not valid UTF-8; save the file as UTF-8 text");
  });

  test("keeps markup as text", async () => {
    const markup = "<img src=x onerror=alert(1)><b>";
    await start(`fn main() { print("${markup}", read_line()); }`, "befunge98", markup);
    await expectOutput(markup + markup);
    await page.selectOption("#speed", "1000000");
    await page.click("#play");
    await shown("#printed").toBe(markup + markup);
    await paste(`import "${markup}";\nfn main() {}`);
    await shown("#problems").toContain(markup);
    expect(await page.locator("img[src=x]").count()).toBe(0);
  });

  test("draws only the part of a long listing that is in sight", async () => {
    await openFile("long.ws", `${"   \t\n \n\n".repeat(5000)}\n\n\n`);
    await shown("#steps").toBe("10,001 steps");
    expect(await page.locator("#listing .cm-line").count()).toBeLessThan(200);
    await page.focus("#listing .cm-content");
    await page.keyboard.press("ControlOrMeta+End");
    await shown("#listing .cm-line").toMatch(/↵↵↵ +end$/);
  });

  test("shares a link that opens the same work", async () => {
    const source = 'fn main() { print("→ ", read_line()); }';
    await start(source, "shakespeare", "ünï");
    await page.click("#share");
    await shown("#notice").toContain("Copied a link");
    const link = await clipboard();
    await page.goto("about:blank");
    await page.goto(link);
    await expectOutput("→ ünï");
    expect([await textOf("#editor .cm-line"), await textOf("[aria-selected=true]")]).toEqual([
      source,
      "Shakespeare",
    ]);
    await page.goto(link.slice(0, -9));
    await shown("#notice").toBe("This link is damaged, or was cut short.");
    expect(await textOf("#editor .cm-line")).toBe(source);
  });

  describe("keeps work, and stays in hand:", () => {
    const source = () => textOf("#editor .cm-line");
    const language = () => expect.poll(() => page.inputValue("#language"), PATIENCE);
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };

    test("a flood of control characters ends at the limit of output", async () => {
      await paste("+[.]");
      await shown("#verdict").toMatch(/output passed the limit of 1048576 bytes$/);
      await shown("#output .unseen").toMatch(/^␁/);
      expect(await page.locator("#output *").count()).toBeLessThan(10_000);
      await paste("+.[]");
      await page.click("#run");
      await shown("[data-state=running] #output .cm-line").toBe("␁");
      await page.click("#stop");
      expect(await textOf("#verdict")).toMatch(/^Stopped/);
    });

    test("typing survives a reload at once", async () => {
      await paste(DOUBLE);
      await page.keyboard.type("//");
      // In one task, so that the address cannot have caught up however slow the machine is.
      const reloaded = page.waitForEvent("load");
      await page.evaluate(() => {
        const input = Object.assign(document.getElementById("input"), { value: "617" });
        input.dispatchEvent(new Event("input"));
        location.reload();
      });
      await reloaded;
      await expectOutput("1234\n");
      expect(await source()).toBe(`${DOUBLE}//`);
    });

    test("Enter after a name is a new line, and Tab completes", async () => {
      await paste("fn main() {\n    let ans = 1;\n}");
      await press("ArrowUp", "End", "Enter");
      await page.keyboard.type("ans");
      await page.waitForSelector(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)");
      // The list takes no key in its first moments.
      await page.waitForTimeout(200);
      await press("Enter");
      await page.keyboard.type("read_lin");
      await shown(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled) li").toMatch(
        /^read_line\(/,
      );
      await page.waitForTimeout(200);
      await press("Tab");
      expect(await source()).toMatch(/\n +ans\n +read_line\n/);
    });

    test("the input that an example replaced can be had back", async () => {
      await start(DOUBLE, "befunge98", "500");
      await page.selectOption("#examples", "fizzbuzz");
      expect(await page.inputValue("#input")).toBe("15");
      await page.click("#notice button");
      await expectOutput("1000\n");
      expect([await source(), await page.inputValue("#input")]).toEqual([DOUBLE, "500"]);
    });

    test("undo and redo take the language with the text", async () => {
      await paste(DOUBLE);
      await openFile("a.bf", "+.");
      await language().toBe("brainfuck");
      await paste("`.2i");
      await language().toBe("unlambda");
      await press("ControlOrMeta+Z");
      await language().toBe("brainfuck");
      await press("ControlOrMeta+Z");
      await language().toBe("eso");
      expect(await source()).toBe(DOUBLE);
      await press("ControlOrMeta+Shift+Z");
      await language().toBe("brainfuck");
    });

    test("a download opens again, byte for byte", async () => {
      const downloaded = async () => {
        await page.waitForSelector("#target-pane[data-state=ready]");
        const [download] = await Promise.all([page.waitForEvent("download"), page.click("#download")]);
        return readFileSync(await download.path());
      };
      await start("fn main() { print(read_char() + 1); }", "unlambda", "a");
      const built = await downloaded();
      expect([built.includes(0), built.includes(13)]).toEqual([true, true]);
      const withHighByte = Buffer.concat([Buffer.from("``k"), built, Buffer.from([46, 0xe9])]);
      await openFile("main.unl", withHighByte);
      await language().toBe("unlambda");
      await expectOutput("98");
      expect(await downloaded()).toEqual(withHighByte);
    });

    test("Stop ends a build, and a play", async () => {
      await start(DOUBLE, "befunge98", "21");
      await page.evaluate(() => {
        for (const id of ["tab-brainfuck", "stop"]) document.getElementById(id).click();
      });
      expect(await textOf("#obstacle")).toBe("Stopped. Run compiles it again.");
      await page.click("#run");
      await expectOutput("42\n");
      await page.evaluate(() => {
        const [line, position, stop] = ["line", "position", "stop"].map((id) => document.getElementById(id));
        const watch = new MutationObserver(() => {
          if (position.textContent !== "Compiling…") return;
          watch.disconnect();
          stop.click();
        });
        watch.observe(position, { childList: true });
        line.click();
      });
      await shown("#position").toMatch(/^Step 0/);
      await page.selectOption("#speed", "2");
      await page.click("#play");
      await page.click("#stop");
      expect(await textOf("#play")).toBe("Play");
      await start("fn main() { loop {} }", "ir");
      await page.click("#continue");
      await shown("#position").toMatch(/^Step \d+ · line 1/);
      await page.click("#stop");
      expect(await textOf("#play")).toBe("Play");
    });

    test("Befunge is known by its paths, with its dialect, even in a file named as Brainfuck", async () => {
      const dialect = () => page.inputValue("#dialect");
      await paste(DOUBLE);
      await paste("v  doubles its constant\n>37*2*.@");
      await shown("#notice").toBe("Reading this as Befunge-93.");
      await expectOutput("42 ");
      await press("ControlOrMeta+Z");
      await language().toBe("eso");
      expect(await dialect()).toBe("standard");
      await openFile("a.bf", "&2*.@");
      await language().toBe("befunge98");
      const [download] = await Promise.all([
        page.waitForEvent("download"),
        page.waitForSelector("#target-pane[data-state=ready]").then(() => page.click("#download")),
      ]);
      expect([await dialect(), download.suggestedFilename()]).toEqual(["befunge93", "main.b93"]);
      await start(DOUBLE, "shakespeare", "21");
      await page.selectOption("#dialect", "spl2c");
      await page.click("#tab-whitespace");
      await expectOutput("42\n");
      expect(await dialect()).toBe("standard");
      await page.selectOption("#dialect", "standard");
    });

    test("a paste that could be several languages is asked about", async () => {
      await paste(DOUBLE);
      await paste("12345+++++.[\n           @");
      await shown("#notice").toMatch(/^Which language is this/);
      await page.click("#notice >> text=Befunge-98");
      await language().toBe("befunge98");
      await page.focus("#editor .cm-content");
      await press("ControlOrMeta+Z");
      await language().toBe("eso");
    });

    test("Escape and Tab leave the editor, with text selected too", async () => {
      await paste(DOUBLE);
      await press("ControlOrMeta+A", "Escape", "Tab");
      expect([await page.locator("#editor :focus").count(), await source()]).toEqual([0, DOUBLE]);
    });
  });

  test("works by keyboard, on a narrow window, and in the dark", async () => {
    await start(DOUBLE, "shakespeare");
    await page.setViewportSize({ width: 320, height: 600 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
    await page.focus("#editor .cm-content");
    for (const key of ["Escape", "Tab", "Tab", "Tab", "Tab", "Tab", "ArrowRight"])
      await page.keyboard.press(key);
    expect(await textOf(":focus[aria-selected=true]")).toBe("Unlambda");
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await background()).not.toBe(light);
    await page.press("#theme", "Enter");
    expect(await background()).toBe(light);
  });

  test("runs WebAssembly from a folder, with no server, from a link of version 1", async () => {
    expect(space.sh("esoc playground --out site").status).toBe(0);
    await page.goto(pathToFileURL(join(space.folder, "site/index.html")) + SAMPLE_LINK);
    await expectOutput("-120\n");
    expect(await textOf("[aria-selected=true]")).toBe("Wasm");
    expect(await textOf("#listing")).toContain("wasi_snapshot_preview1");
    await page.click("#continue");
    await shown("#printed").toBe("-120↵");
    await paste('fn main() { for i in 0..500 { println(); } print("end"); while true {} }');
    const showsEnd = async () => {
      await page.locator("#output .cm-scroller").evaluate((frame) => frame.scrollTo(0, frame.scrollHeight));
      return textOf("#output .cm-line");
    };
    await expect.poll(showsEnd, PATIENCE).toMatch(/\nend$/);
    await page.keyboard.press("ControlOrMeta+.");
    await shown("#verdict").toMatch(/^Stopped/);
  });
});

test.skipIf(!hasProgram("firefox-esr"))("the main paths work in Firefox", async () => {
  // Playwright drives only its own build of Firefox.
  const { launch } = await import("puppeteer-core");
  const executablePath = String(execSync("command -v firefox-esr")).trim();
  const browser = await launch({ browser: "firefox", executablePath, timeout: PATIENCE.timeout });
  try {
    const page = await browser.newPage();
    const faults = [];
    const textOf = (all) => all.map(({ textContent }) => textContent).join("\n");
    const shown = (selector) =>
      expect.poll(() => page.$$eval(selector, textOf), { ...PATIENCE, message: selector });
    page.on("pageerror", (error) => faults.push(error.message));
    await page.goto(address);
    await shown("#output .cm-line").toBe("42\n");

    await page.focus("#editor .cm-content");
    await page.keyboard.down("Control");
    await page.keyboard.press("a");
    await page.keyboard.up("Control");
    await page.keyboard.press("Delete");
    await page.keyboard.type("fn main(){int n=read_int();print(n*n);}");
    await shown("#problems").toMatch(/^1:11 error.*Fix$/);
    await page.click("#fix");
    await shown("#output .cm-line").toBe("4");
    await page.click("#format");
    await shown("#editor .cm-line").toContain("\n    print(n * n);\n");
    await page.click("#tab-befunge98");
    await page.locator("#input").fill("7");
    await page.reload();
    await shown("#output .cm-line").toBe("49");

    await page.click(".cm-lineNumbers > :nth-child(4)");
    await page.click("#continue");
    await shown("#variables .variable").toBe("n 7");
    await shown("#position").toMatch(/line 3$/);
    expect(faults).toEqual([]);
  } finally {
    await browser.close();
  }
});
