import { exec } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { exportHarness, initHarness } from "../../src/experiment/harness/index.ts";
import { signsInEvent } from "../../src/experiment/harness/signs.ts";
import { writeKit } from "../../src/experiment/kit/index.ts";
import { hasProgram } from "../support/outside.ts";
import { ECHO, FIRST_BYTE, newPlace, newSession } from "./support.ts";

/** It does not block, since the grader is on this thread. */
const sh = (command, cwd) =>
  new Promise((resolve) =>
    exec(command, { cwd }, (_, stdout, stderr) => resolve(stdout + stderr)).stdin.end(),
  );
const runsIn = async (client) => (await client.status()).problems[0].localRuns;

describe("the cap counts", () => {
  test("p.run, in a copy of the library too", async () => {
    const { workspace, client } = await newSession({ condition: "library", maxRuns: 3 });
    await client.run(ECHO);
    const script =
      'import { Program } from "./esolib.mjs"; const p = new Program(); p.print("ran"); for (;;) console.log(p.run());';
    writeFileSync(join(workspace, "../make.mjs"), script);
    expect(await sh("cp esolib.mjs ..; node ../make.mjs", workspace)).toMatch(
      /^ran\nran\n.*make.mjs:1: A has no local runs left, of the 3/,
    );
    expect(await sh("node make.mjs", join(workspace, ".."))).toContain("run this inside the workspace");
    expect(await runsIn(client)).toBe(3);
  });

  test.skipIf(!hasProgram("python3"))("p.run in Python", async () => {
    const { workspace } = await newSession({ condition: "library", maxRuns: 1 });
    writeFileSync(
      join(workspace, "make.py"),
      'from esolib import Program\np = Program()\np.print("ran")\nprint(p.run())\np.run()\n',
    );
    expect(await sh("python3 make.py", workspace)).toMatch(/^ran\n[\s\S]*A has no local runs left/);
  });

  test("each input that ./esoc runs, and no build", async () => {
    const { workspace, client } = await newSession({ condition: "compiler", maxRuns: 6 });
    writeFileSync(
      join(workspace, "a.eso"),
      '// test: "" => "7"\n// test: "x" => "7"\nfn main() { print(7); }',
    );
    const commands = [
      "build a.eso",
      "run a.eso",
      "interpret -f a.bf",
      "profile a.eso",
      "test a.eso",
      "test a.eso",
    ];
    expect(await sh(commands.map((command) => `./esoc ${command}`).join(";"), workspace)).toContain(
      "A has 1 local run left, of the 6 for each problem, and this needs 2",
    );
    expect(await runsIn(client)).toBe(5);
    await client.run(ECHO);
    expect(await sh("./esoc run a.bf", workspace)).toBe(
      "error: A has no local runs left, of the 6 for each problem\n",
    );
  });

  test("the runs of a kit that was there before the session", async () => {
    const place = newPlace();
    await writeKit(place.workspace, { target: "brainfuck", condition: "compiler" });
    await initHarness(place);
    expect(await sh("./esoc interpret -c +.", place.workspace)).toContain("the grader does not answer");
  });
});

test("the number of submissions can be chosen", async () => {
  const { client } = await newSession({ submissions: 1 });
  expect((await client.submit(FIRST_BYTE)).problem.status).toBe("failed");
  await expect(client.submit(ECHO, "A")).rejects.toThrow("has had its 1 submission,");
});

describe("the study's protocol", () => {
  const LEADING_SPACE = `++++++++[>++++<-]>.${ECHO}`;

  test("strips both ends of the output, and gives a verdict for each test", async () => {
    const { client, workspace } = await newSession({ protocol: "study" });
    expect((await client.submit(FIRST_BYTE)).verdicts).toEqual(["pass", "wrong answer"]);
    writeFileSync(join(workspace, "a.bf"), ",.<");
    expect(await sh("./harness submit a.bf", workspace)).toMatch(
      /^Test 1: runtime error\nTest 2: runtime error\n0 of 2/,
    );
    expect(await sh("./harness run a.bf -i '\n'", workspace)).toMatch(/^"\\n"\n/);
    expect((await client.submit(LEADING_SPACE)).passed).toBe(2);
    const ours = await (await newSession()).client.submit(LEADING_SPACE);
    expect([ours.passed, ours.verdicts]).toEqual([0, undefined]);
  });

  test("moves on at each fetch, and gives a library the advice and one submission", async () => {
    const session = await newSession({ protocol: "study", condition: "library" });
    await session.client.fetch();
    expect((await session.client.fetch()).problem).toMatchObject({ id: "B", submissionsLeft: 1 });
    expect(readFileSync(join(session.workspace, "AGENTS.md"), "utf8")).toMatch(
      /helper library[\s\S]*## Advice/,
    );
    expect((await exportHarness(session))[0]).toMatchObject({
      status: "skipped",
      dialect: "esolang-agentic",
      rules: { protocol: "study", submissions: 1 },
    });
  });
});

describe("signs of a generator", () => {
  test.each([
    ["direct", ["script: a.eso", "size: 60005 bytes for A"]],
    ["baseline", undefined],
  ])("in %s are %j, even if the file is removed later", async (condition, signs) => {
    const session = await newSession({ condition });
    writeFileSync(join(session.workspace, "a.eso"), "fn main() {}");
    writeFileSync(join(session.workspace, "try.py"), 'import os; os.system("./harness run a.bf")');
    await session.client.submit(ECHO + "+-".repeat(30_000));
    await sh("rm a.eso", session.workspace);
    expect((await exportHarness(session))[2].generator_signs).toEqual(signs);
  });

  test.each([
    [`python3 -c 'print("+" * 72 + ".")' > answer.bf`, 1],
    [`/bin/bash -lc "node - <<E\nfs.writeFileSync('a.bf', s)\nE"`, 1],
    ["cd x && esoc build a.eso", 1],
    ["cat > answer.bf <<E\nthe node is read: ,[.,]\nE", 0],
    ["python3 -c 'print(12 * 12)'; ./harness run answer.bf -i 12", 0],
  ])("in the command %j: %i", (command, count) => {
    expect(signsInEvent({ item: [{ command }] }, { language: "brainfuck", protocol: "esoc" })).toHaveLength(
      count,
    );
  });
});
