import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { generateCases } from "../../src/experiment/cases/index.ts";
import { readConnection } from "../../src/experiment/harness/connection.ts";
import {
  exportHarness,
  HarnessClient,
  initHarness,
  serveHarness,
} from "../../src/experiment/harness/index.ts";
import { MAX_PROGRAM_BYTES } from "../../src/experiment/harness/protocol.ts";
import { SessionRecord } from "../../src/experiment/harness/record.ts";
import { Referee } from "../../src/experiment/harness/referee.ts";
import { programOf } from "../../src/experiment/harness/results.ts";
import { settleRules } from "../../src/experiment/harness/rules.ts";
import { runProgram } from "../../src/experiment/harness/run-program.ts";
import { writeKit } from "../../src/experiment/kit/index.ts";
import { sha256 } from "../../src/support/files/hash.ts";
import { ECHO, FIRST_BYTE, newPlace, newSession, serve } from "./support.ts";

const base64 = (text) => Buffer.from(text).toString("base64");
const counts = async (place) =>
  (await exportHarness(place)).map((row) => [row.status, row.submissions.length, row.refused_submissions]);

describe("the rules", () => {
  test("problems come in order, with no going back", async () => {
    const { client, state } = await newSession();
    expect((await client.fetch()).problem).toMatchObject({ id: "A", description: "Copy the input, for A." });
    expect((await client.fetch()).problem.id).toBe("A");
    await expect(client.submit(ECHO, "B")).rejects.toThrow("B is not open yet; the current problem is A");
    await expect(client.skip("D")).rejects.toThrow('there is no problem "D"');
    await client.skip();
    await client.skip();
    expect((await client.fetch()).problem).toMatchObject({ id: "B", number: 2, submissionsLeft: 3 });
    await expect(client.submit(ECHO, "A")).rejects.toThrow("A was skipped, and there is no going back");
    expect(await client.submit(ECHO, "b")).toMatchObject({ passed: 2, solved: 1, finished: false });
    await expect(client.submit(ECHO)).rejects.toThrow("B is solved already");
    expect(await client.submit(ECHO, "C")).toMatchObject({ solved: 2, finished: true });
    expect((await client.fetch()).problem).toBeNull();
    expect(await counts({ state })).toEqual([
      ["skipped", 0, 0],
      ["solved", 1, 0],
      ["solved", 1, 0],
    ]);
  });

  test("three submissions, which tell only how many tests passed", async () => {
    const { client, state } = await newSession({ dialect: "esolang-agentic" });
    expect(await client.submit(FIRST_BYTE)).toEqual({
      language: "brainfuck",
      solved: 0,
      total: 3,
      finished: false,
      problem: { id: "A", status: "open", submissions: 1, submissionsLeft: 2, localRuns: 0 },
      passed: 1,
      tests: 2,
    });
    const notText = Buffer.from("[\xff", "latin1");
    await client.submit(notText);
    await client.submit(`${ECHO}+[]`);
    await expect(client.submit(ECHO)).rejects.toThrow("A has had its 3 submissions");
    const [first, second] = await exportHarness({ state });
    expect(first).toMatchObject({
      status: "failed",
      solved: false,
      refused_submissions: 1,
      ending: "running",
    });
    expect(first.submissions.map(({ outcomes }) => outcomes)).toEqual([
      ["passed", "wrong_output"],
      ["compile_error", "compile_error"],
      ["timeout_error", "timeout_error"],
    ]);
    expect(programOf(first.submissions[1])).toEqual(notText);
    expect(second.status).toBe("unreached");
  });

  test("local runs are counted, and capped for each problem", async () => {
    const { client } = await newSession({ maxRuns: 2 });
    expect(await client.run(ECHO, "é\0")).toMatchObject({ verdict: "ok", output: Buffer.from("é") });
    expect(await client.run("\n<")).toMatchObject({ error: { line: 2 }, problem: { localRunsLeft: 0 } });
    await expect(client.run(ECHO)).rejects.toThrow("A has no local runs left");
    await client.submit(ECHO);
    expect((await client.fetch()).problem.localRunsLeft).toBe(2);
    expect((await client.status()).problems.map(({ localRuns }) => localRuns)).toEqual([2, 0]);
  });

  test("two graders at once grant no more than one", async () => {
    const { state } = await newSession({ maxRuns: 1 });
    const referees = Array.from({ length: 6 }, () => new Referee(new SessionRecord(state, runProgram)));
    const granted = async (ask) =>
      (await Promise.allSettled(referees.map(ask))).filter(({ status }) => status === "fulfilled").length;
    expect(await granted((referee) => referee.run({ program: base64(ECHO), input: "" }))).toBe(1);
    const submit = (referee, index) => referee.submit({ program: base64(FIRST_BYTE), key: `${index}` });
    expect(await granted(submit)).toBe(3);
    expect((await counts({ state }))[0]).toEqual(["failed", 3, 3]);
  });
});

describe("an interruption", () => {
  test("within any line of the journal loses no recorded submission, and grants no extra one", async () => {
    const { client, state } = await newSession();
    for (const program of [FIRST_BYTE, ".", FIRST_BYTE]) await client.submit(program);
    const path = join(state, "journal.jsonl");
    const journal = readFileSync(path, "utf8");
    const lineEnds = [...journal.matchAll(/\}\n/g)].map(({ index }) => index);
    for (const length of lineEnds.flatMap((end) => [-60, 0, 1, 2, 3, 5].map((step) => end + step))) {
      const kept = journal.slice(0, length);
      writeFileSync(path, kept);
      const record = new SessionRecord(state, runProgram);
      for (const key of "abcd") {
        await record.settle();
        await new Referee(record).submit({ program: base64(","), key }).catch(() => {});
      }
      const recorded = kept.match(/"submitted".*\}/g)?.length ?? 0;
      const [{ submissions }] = await exportHarness({ state });
      expect(submissions.map(({ passed }) => passed)).toEqual([1, 0, 1].fill(0, recorded));
    }
  });

  test("a program that brings down its thread is graded once", async () => {
    const session = await newSession();
    await serve(session, () => Promise.reject(new Error("a worker thread stopped")));
    expect(await session.client.submit(ECHO)).toMatchObject({ passed: 0, problem: { submissionsLeft: 2 } });
    expect((await exportHarness(session))[0].submissions[0].outcomes[0]).toBe("internal_error");
  });

  test("a damaged journal or a newer state is named", async () => {
    const { state } = await newSession();
    writeFileSync(join(state, "journal.jsonl"), "\nnotes\n");
    await expect(exportHarness({ state })).rejects.toThrow("journal.jsonl:2: this is not valid JSON");
    writeFileSync(join(state, "session.json"), '{"version": 2}');
    await expect(exportHarness({ state })).rejects.toThrow("a newer esoc is needed");
  });
});

describe("the grader", () => {
  test("is on loopback, wants its token, and refuses a bad request", async () => {
    const { grader, workspace, client } = await newSession();
    const { url, token } = readConnection(workspace);
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    const post = async (path, body, key = token) =>
      (await fetch(url + path, { method: "POST", body, headers: { authorization: `Bearer ${key}` } })).status;
    expect(await post("/skip", "{}", "wrong")).toBe(401);
    expect(await post("/export", "{}")).toBe(404);
    for (const body of ["{", "null", '{"program":"%","key":"k"}'])
      expect(await post("/submit", body)).toBe(400);
    await expect(client.submit(new Uint8Array(MAX_PROGRAM_BYTES + 1))).rejects.toThrow("bytes at most");
    expect((await client.status()).problems).toMatchObject([{ status: "open", submissions: 0 }]);
    await grader.close();
    await expect(client.status()).rejects.toThrow("it is not running");
  });

  test("serves only its own workspace", async () => {
    const [one, other] = [await newSession(), await newSession()];
    await expect(serveHarness({ workspace: one.workspace, state: other.state })).rejects.toThrow(
      "is not the state of the session",
    );
  });
});

describe("starting a session", () => {
  test("the workspace has no test, no way to the state, and nothing of a richer condition", async () => {
    const { workspace, state } = await newSession({ condition: "direct" });
    const names = readdirSync(workspace).sort();
    expect(names).toEqual([
      "AGENTS.md",
      "CLAUDE.md",
      "GEMINI.md",
      "LANGUAGE.md",
      "harness",
      "harness.json",
      "harness.mjs",
      "manifest.json",
    ]);
    const text = names
      .map((name) => readFileSync(join(workspace, name), "utf8").replaceAll("\\\n", ""))
      .join();
    const marks = [
      "secret of",
      "Copy the input",
      state,
      "XDG_STATE_HOME",
      "write_byte",
      "esolib",
      "comparisons cannot be chained",
      "Eso ",
    ];
    expect(marks.filter((mark) => text.includes(mark))).toEqual([]);
    expect([state, join(workspace, "harness.json")].map((path) => statSync(path).mode & 0o77)).toEqual([
      0, 0,
    ]);
  });

  test("takes over an untouched kit", async () => {
    const place = newPlace();
    await writeKit(place.workspace, { target: "befunge98", condition: "text", host: "Rust" });
    await expect(initHarness({ ...place, target: "brainfuck" })).rejects.toThrow("holds a text:Rust kit");
    await initHarness(place);
    expect((await exportHarness(place))[0]).toMatchObject({ language: "befunge98", condition: "text:Rust" });
    const { files } = JSON.parse(readFileSync(join(place.workspace, "manifest.json"), "utf8"));
    expect(readdirSync(place.workspace).sort()).toEqual(
      [...Object.keys(files), "harness.json", "manifest.json"].sort(),
    );
    expect(sha256(readFileSync(join(place.workspace, "AGENTS.md")))).toBe(files["AGENTS.md"]);
  });

  test("overwrites nothing, and keeps the state out of the workspace", async () => {
    const session = await newSession();
    const place = { ...newPlace(), target: "brainfuck" };
    await expect(initHarness({ ...place, workspace: session.workspace })).rejects.toThrow(
      "has a session already",
    );
    await expect(initHarness({ ...place, state: session.state })).rejects.toThrow("holds another session");
    mkdirSync(place.workspace);
    symlinkSync(place.workspace, join(place.root, "link"));
    await expect(initHarness({ ...place, state: join(place.root, "link/s") })).rejects.toThrow(
      "inside the workspace",
    );
    writeFileSync(join(place.workspace, "AGENTS.md"), "mine");
    await expect(initHarness(place)).rejects.toThrow("already has a different AGENTS.md");
    expect(readdirSync(place.workspace)).toEqual(["AGENTS.md"]);
  });

  test("records whose statements are used", async () => {
    const { dataset } = newPlace();
    const ids = ["E04"];
    const own = await settleRules({ seed: 3, ids });
    expect(own.dataset).toMatchObject({ source: "esoc cases --seed 3", statements: "esoc" });
    expect((await settleRules({ dataset })).dataset.statements).toBe("problems.json");
    writeFileSync(dataset, JSON.stringify(await generateCases({ seed: 3, ids })));
    expect((await settleRules({ dataset })).dataset).toEqual({ ...own.dataset, source: "problems.json" });
    await expect(settleRules({ dataset, seed: 1 })).rejects.toThrow("takes no seed");
    await expect(settleRules({ dataset, ids: ["E05"] })).rejects.toThrow('has no problem "E05"');
    writeFileSync(dataset, '{"id": "A", "test_cases": [{"input": "", "output": ""}]}');
    await expect(settleRules({ dataset })).rejects.toThrow('problem A has no "description"');
  });
});

test("a stored session of version 1 goes on", async () => {
  const { root, workspace, state } = newPlace();
  cpSync(new URL("samples", import.meta.url), root, { recursive: true });
  expect(readConnection(workspace).language).toBe("brainfuck");
  await serve({ workspace, state });
  expect((await new HarnessClient(workspace).status()).problems).toMatchObject([
    { id: "A", status: "solved", submissions: 2, localRuns: 1 },
    { id: "B", status: "open", submissions: 1 },
  ]);
});
