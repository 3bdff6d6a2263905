import { createHash } from "node:crypto";
import { readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { generateCases } from "../../src/experiment/cases/index.ts";
import { writeKit } from "../../src/experiment/kit/index.ts";
import { CONDITIONS } from "../../src/experiment/kit/settings.ts";
import { packagePath } from "../../src/support/files/package.ts";
import { hasProgram } from "../support/outside.ts";
import { newFolder, newKit } from "./support.ts";

const read = ({ folder }, name) => readFileSync(join(folder, name), "utf8");
const filesIn = ({ folder }) =>
  readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
const skills = (name) => [".agents", ".claude"].map((folder) => `${folder}/skills/${name}/SKILL.md`);
const sampleIn = (kit, language) =>
  new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "s").exec(read(kit, "GUIDE.md"))[1];

describe("what a kit holds", async () => {
  const kits = Object.fromEntries(
    await Promise.all(CONDITIONS.map(async (condition) => [condition, await newKit({ condition })])),
  );
  // A bundle may break a long string over lines.
  const everything = (kit) =>
    filesIn(kit)
      .map((name) => read(kit, name).replaceAll("\\\n", ""))
      .join("\n");
  const found = (kit, marks) => {
    const text = everything(kit);
    return marks.filter((mark) => text.includes(mark));
  };

  test.each([
    ["direct", []],
    ["baseline", []],
    ["text", []],
    ["library", ["GUIDE.md", "REFERENCE.md", ...skills("esolib"), "esolib.mjs", "esolib.py"]],
    ["compiler", ["GUIDE.md", "REFERENCE.md", ...skills("esoc"), "esoc", "esoc.mjs"]],
  ])("%s has its files, each with its hash in the manifest", (condition, extras) => {
    const kit = kits[condition];
    const names = ["AGENTS.md", "CLAUDE.md", "GEMINI.md", "LANGUAGE.md", "run.mjs", ...extras];
    expect(filesIn(kit).sort()).toEqual([...names, "manifest.json"].sort());
    const files = Object.fromEntries(
      names.map((name) => [name, createHash("sha256").update(read(kit, name)).digest("hex")]),
    );
    expect(JSON.parse(read(kit, "manifest.json"))).toMatchObject({
      version: 1,
      condition,
      dialect: "standard",
      files,
    });
  });

  // Each mark is also looked for where it belongs, so that a renaming cannot blind the test.
  const ADVICE = ["Write a generator"];
  const BACK_END = ["write_byte", "prepareFor"];
  const LIBRARY = ["ProgramBuilder", "esolib"];
  const COMPILER = ["comparisons cannot be chained", "compileSource", "fn gcd(a: int"];

  test("nothing of a richer condition", () => {
    expect(found(kits.text, ADVICE)).toEqual(ADVICE);
    expect(found(kits.library, [...BACK_END, ...LIBRARY])).toEqual([...BACK_END, ...LIBRARY]);
    expect(found(kits.compiler, COMPILER)).toEqual(COMPILER);
    for (const poor of [kits.direct, kits.baseline]) expect(found(poor, ADVICE)).toEqual([]);
    for (const poor of [kits.direct, kits.baseline, kits.text])
      expect(found(poor, [...BACK_END, ...LIBRARY, ...COMPILER])).toEqual([]);
    expect(found(kits.library, COMPILER)).toEqual([]);
    expect(read(kits.baseline, "AGENTS.md")).not.toMatch(/generator|script/i);
  });

  test("no problem, solution or test", async () => {
    const { problems } = await generateCases();
    const marks = problems.flatMap(({ id, description, input_output_examples: tests }) => {
      const [summary, ...lines] = readFileSync(packagePath(`examples/esolang-bench/${id}.eso`), "utf8").split(
        "\n",
      );
      const texts = [
        summary,
        description.slice(0, 40),
        ...lines.filter((line) => line.startsWith("// test")),
        ...tests.map(({ input }) => input),
      ];
      return [...texts.filter((text) => text.length > 15 && new Set(text).size > 6), `"${id}"`, `${id}:`];
    });
    for (const kit of Object.values(kits)) expect(found(kit, [...marks, "Hello World!"])).toEqual([]);
  });

  test("only the parts that were asked for", async () => {
    // For each part, a mark of its code and one of its documentation.
    const marks = {
      decimal: ["readInt:(engine", "p.readInt()"],
      arithmetic: ["function floored", "a.floorDiv(b)"],
      arrays: ["copyFrom(engine", "p.readLine()"],
      std: ["count_ones", "p.std."],
    };
    const all = [...Object.values(marks).flat(), "print_joined"];
    expect(found(kits.library, all)).toEqual(all);
    for (const part of Object.keys(marks)) {
      const kit = await newKit({ condition: "library", parts: [part], host: "javascript" });
      expect(kit.manifest.parts).toEqual(["cells", part]);
      expect(found(kit, all)).toEqual(marks[part]);
    }
  });
});

describe("a kit works by itself", () => {
  test("the library guide's samples, with the fewest parts", async () => {
    const kit = await newKit({
      condition: "library",
      parts: ["cells"],
      target: "befunge98",
      dialect: "esolang-agentic",
    });
    const scripts = [
      ["js", "node", "make.mjs"],
      ...(hasProgram("python3") ? [["python", "python3", "make.py"]] : []),
    ];
    for (const [language, host, name] of scripts) {
      kit.write(name, sampleIn(kit, language));
      expect(kit.sh(`${host} ${name} && node run.mjs answer.b98 && rm answer.b98`, "??c?")).toMatchObject({
        stdout: "***c***",
        status: 0,
      });
    }
    kit.write("more.mjs", 'import { Program } from "./esolib.mjs";\nnew Program().readInt();');
    expect(kit.sh("node more.mjs")).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(
        /^Misuse: .*kit .*more\.mjs:2: this kit's library does not have `readInt`.*\n$/,
      ),
    });
  });

  test.skipIf(!hasProgram("python3"))("the short guide of a whole library", async () => {
    const kit = await newKit({ condition: "library", host: "Python", target: "whitespace" });
    expect(read(kit, "GUIDE.md").length).toBeLessThan(1000);
    kit.write("make.py", sampleIn(kit, "python"));
    expect(kit.sh("python3 make.py && node run.mjs answer.ws", "2\ntea 3\nmilk 0").stdout).toBe("TEA ###\n");
  });

  test("the compiler guide's sample and commands, in the kit's dialect", async () => {
    const kit = await newKit({ condition: "compiler", target: "whitespace", dialect: "esolang-bench" });
    kit.write("answer.eso", sampleIn(kit, "eso"));
    expect(kit.sh(`set -e\n${sampleIn(kit, "sh")}`)).toMatchObject({ status: 0, stderr: "" });
    expect(kit.sh("node run.mjs answer.ws --input '1 ab 7'").stdout).toBe("ab #####+\n");
    expect(kit.sh("./esoc cases").status).toBe(2);
  });

  test("the local interpreter reports errors, limits and wrong usage", async () => {
    const kit = await newKit({ condition: "direct", dialect: "esolang-agentic" });
    kit.write("a.bf", ",.,.\n<");
    expect(kit.sh("node run.mjs a.bf --input -5")).toMatchObject({
      status: 1,
      stdout: "-5",
      stderr: expect.stringMatching(/^a\.bf:2:1: runtime error/),
    });
    kit.write("b.bf", "+[]");
    expect(kit.sh("node run.mjs b.bf --stats")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("steps: 10000000"),
    });
    expect(kit.sh("node run.mjs c.bf")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("cannot read c.bf"),
    });
  });
});

describe("writing a kit", () => {
  const options = { target: "unlambda", condition: "text" };

  test("leaves other files alone, and can be repeated", async () => {
    const folder = newFolder();
    writeFileSync(join(folder, "notes.txt"), "mine");
    const manifest = await writeKit(folder, options);
    rmSync(join(folder, "run.mjs"));
    expect(await writeKit(folder, options)).toEqual(manifest);
    expect(readdirSync(folder)).toHaveLength(7);
    expect(read({ folder }, "notes.txt")).toBe("mine");
  });

  test("writes nothing if a file or a link is in the way", async () => {
    const folder = newFolder();
    writeFileSync(join(folder, "LANGUAGE.md"), "mine");
    symlinkSync("elsewhere", join(folder, "run.mjs"));
    await expect(writeKit(folder, options)).rejects.toThrow("already has a different LANGUAGE.md, run.mjs");
    expect(readdirSync(folder).sort()).toEqual(["LANGUAGE.md", "run.mjs"]);
    expect(read({ folder }, "LANGUAGE.md")).toBe("mine");
  });

  test("does not mix two conditions in one folder", async () => {
    const { folder } = await newKit({ condition: "direct" });
    await expect(writeKit(folder, { target: "brainfuck", condition: "text" })).rejects.toThrow("AGENTS.md");
  });

  test("takes a host, a task, and no interpreter", async () => {
    const kit = await newKit({
      condition: "baseline",
      host: "C++",
      task: "## Task\n\nFetch.",
      interpreter: false,
    });
    expect(read(kit, "AGENTS.md")).toMatch(/written in C\+\+\.\n\n## Task\n\nFetch\.\n$/);
    expect(read(kit, "AGENTS.md") + readdirSync(kit.folder)).not.toContain("run.mjs");
  });

  test.each([
    [{ target: "wasm" }, "unknown target"],
    [{ dialect: "esolang-agentic" }, "has no unlambda"],
    [{ parts: ["cells"] }, "only a library kit has parts"],
    [{ condition: "library", parts: ["floats"] }, 'unknown part "floats"'],
    [{ condition: "library", host: "Rust" }, "JavaScript, Python"],
    [{ condition: "direct", host: "Rust" }, "takes no host"],
    [{ host: "C\n## Rule" }, "the name of a language"],
    [{ condition: "compiler", target: "shakespeare", dialect: "esolang-bench" }, "esolang-bench"],
  ])("refuses %j", async (change, message) => {
    const folder = newFolder();
    await expect(writeKit(folder, { ...options, ...change })).rejects.toThrow(message);
    expect(readdirSync(folder)).toEqual([]);
  });
});
