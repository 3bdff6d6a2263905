import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../src/support/files/package.ts";
import { runCommand } from "../../src/support/processes/shell.ts";
import { withPool } from "../../src/support/threads/pool.ts";
import { tasksIn } from "../../src/support/threads/tasks.ts";
import { runOutside } from "../../src/tools/testing/outside-interpreter.ts";

const text = ({ output }) => new TextDecoder().decode(output);
const program = new TextEncoder().encode("PROGRAM");
const isRunning = (pid) =>
  /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout?.trim() ?? "");

test.each(["{}", "'{}'", '"{}"', `'it'"'s {}"`, `"\\"{}"`])(
  "a file's name in %s stays text",
  async (form) => {
    const file = `a b'"$(echo no)\`echo no\`;*`;
    expect(text(await runCommand(`printf '%s|' ${form}`, { file })).replace(/^(it's |")/, "")).toBe(
      `${file}|`,
    );
  },
);

test("the program is a file that is then removed, or comes before the input", async () => {
  const options = { language: "brainfuck", input: "INPUT" };
  const [file, rest] = text(await runOutside("echo {}; cat {} -", program, options)).split("\n");
  expect([file.endsWith(".bf"), existsSync(file), rest]).toEqual([true, false, "PROGRAMINPUT"]);
  expect(text(await runOutside("cat", program, options))).toBe("PROGRAMINPUT");
});

test("only output and status are judged", async () => {
  const run = (command) => runOutside(command, program, { language: "brainfuck", input: "x".repeat(1e6) });
  expect((await run("echo noise >&2")).verdict).toBe("ok");
  expect(await run("echo why >&2; exit 3")).toMatchObject({
    verdict: "runtime_error",
    error: { message: "the command exited with status 3: why" },
  });
});

test.each([
  ["at the limit of time", "sleep 30 & echo $!; wait", "seconds"],
  ["when the command ends", "sleep 30 & echo $!", undefined],
])("a command's children are ended %s", async (_, command, limit) => {
  const result = await runCommand(command, { seconds: 2 });
  expect(result.limit).toBe(limit);
  await expect.poll(() => isRunning(text(result).trim())).toBe(false);
});

test("endless output is cut off", async () => {
  const result = await runCommand("yes", { outputBytes: 6 });
  expect([result.limit, text(result)]).toEqual(["outputBytes", "y\ny\ny\n"]);
});

test("a pool's threads give results, and errors of the right class", async () => {
  const request = (path) => ({ path, options: {}, ir: true, sourceMap: false });
  const settled = await withPool(tasksIn("tools/files/build-file"), 2, (pool) =>
    Promise.allSettled(
      [packagePath("examples/sum.eso"), "none.eso", packagePath("LICENSE")].map((path) =>
        pool.run("buildFile", request(path)),
      ),
    ),
  );
  expect(settled).toMatchObject([
    { value: { content: expect.stringMatching(/^esoc_ir/) } },
    { reason: { name: "UsageError" } },
    { reason: { name: "CompileError" } },
  ]);
});
