import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { packagePath } from "../../src/support/files/package.ts";
import { hasProgram } from "../support/outside.ts";
import { installedPackage } from "../support/package.ts";

const { workspace } = await installedPackage();
const AWK = { "bf.awk": readFileSync(packagePath("tests/fuzz/brainfuck.awk")) };
const awk = (...settings) =>
  `od -An -v -tu1 | LC_ALL=C awk -v program={} ${settings.map((each) => `-v ${each} `).join("")}-f bf.awk`;
const fuzzing = (command, flags) => `esoc fuzz -t brainfuck --seed 1 --against '${command}' ${flags}`;

function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // A process that nobody has reaped yet has ended all the same.
    return !(existsSync(`/proc/${pid}/stat`) && / Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8")));
  } catch {
    return false;
  }
}

describe("our own code", () => {
  test("a seeded share of programs shows no difference on any target", { tags: ["long"] }, () => {
    const space = workspace();
    const { status, stdout, stderr } = space.sh("esoc fuzz --seed 1 --runs 22 --jobs 1 --json");
    const { findings, generators, endedBy } = JSON.parse(stdout);
    expect({ findings, status, stderr, endedBy }).toEqual({
      findings: [],
      status: 0,
      stderr: expect.stringMatching(/^(?:\d+ s: .*\n)*$/),
      endedBy: "runs",
    });
    expect(generators.map(({ language, comparisons }) => comparisons > 0 && language)).toEqual([
      ...["eso", "brainfuck", "befunge98", "whitespace", "shakespeare", "unlambda", "eso"],
    ]);
    expect(readdirSync(space.folder)).toEqual([]);
  });

  test.each(["brainfuck", "befunge98", "shakespeare", "unlambda"])(
    "nor do variations of the examples, on %s",
    { tags: ["long"] },
    (target) => {
      const command = `esoc fuzz -t ${target} --generator corpus --seed 1 --runs 8 --jobs 1 --json`;
      expect(JSON.parse(workspace().sh(command).stdout)).toMatchObject({ findings: [], programs: 8 });
    },
  );

  test("the findings in tests/fuzz/findings stay mended", () => {
    const { status, stdout } = workspace().sh(`esoc fuzz --replay '${packagePath("tests/fuzz/findings")}'`);
    expect(stdout).toMatch(/^(?:ok .*\n)+\d+ findings replayed, 0 still failing/);
    expect(status).toBe(0);
  });
});

describe.skipIf(!hasProgram("awk"))("an outside interpreter", () => {
  test("a fault is shrunk and saved, and replays until it is mended", () => {
    const space = workspace(AWK);
    const { status, stdout } = space.sh(fuzzing(awk("fault=skip"), `--max-findings 1 --out "it's; here"`));
    expect(status).toBe(1);
    expect(stdout).toMatch(
      /Nearest dialect: standard\.\nIts machine: --cell-bits 8 --eof 0\n\nFault: nested loop.*\n {4}[-+<>.,[\]]{3,8}\n/,
    );
    const names = readdirSync(join(space.folder, "it's; here"));
    expect(names.map((name) => name.split(".")[1]).sort()).toEqual(["actual", "bf", "in", "json", "out"]);
    const [, replay] = /replay: (.*)/.exec(stdout);
    expect(space.sh(replay)).toMatchObject({ status: 1, stdout: expect.stringContaining("1 still failing") });
    expect(space.sh(replay.replace("fault=skip", "fault=none")).status).toBe(0);
    expect(space.sh(`esoc test "it's; here"`).status).toBe(0);
    expect(space.sh(`esoc fuzz --replay "it's; here"`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("name its command with --against"),
    });
  });

  test("choices that the language leaves open are not accused, and a seed repeats the run", () => {
    const space = workspace(AWK);
    const run = (jobs) =>
      space.sh(fuzzing(`${awk("cells=65536", "eof=-1")}; exit 3`, `--runs 25 -j ${jobs}`));
    const first = run(1);
    expect(first.stdout).toMatch(/cell width +16 bits +a choice \(standard: 8 bits\)/);
    expect(first.stdout).toMatch(/end of input +stores -1 +a choice/);
    expect(first.stdout).toMatch(/exit status +3 after a good run/);
    expect(first.stdout).toMatch(/25 programs, 0 discarded.*not exercised:.*wrap below 0.*0 findings/s);
    expect(first.status).toBe(0);
    expect(run(3)).toEqual(first);
  });

  test("compiled programs are built for its machine", () => {
    const flags = "--generator corpus --corpus echo.eso --runs 2";
    const echo = '// test: "hi" => "hi"\nfn main() { print(read_line()); }';
    const { stdout } = workspace({ ...AWK, "echo.eso": echo }).sh(
      fuzzing(awk("cells=65536", "eof=-1"), flags),
    );
    expect(stdout).toMatch(/Its machine: --cell-bits 16 --eof -1.*[12] runs? compared.*0 findings/s);
  });

  test("it is not held to compiled programs for another machine", () => {
    const { status, stderr } = workspace(AWK).sh(fuzzing(awk("eof=-1"), "--generator eso --eof 0"));
    expect({ status, stderr }).toEqual({
      status: 2,
      stderr: expect.stringContaining("use --generator native"),
    });
  });

  test("a hang is a finding", () => {
    const flags = "--timeout 2 --max-findings 1 --json";
    const { findings } = JSON.parse(workspace(AWK).sh(fuzzing(awk("fault=hang"), flags)).stdout);
    expect(findings).toMatchObject([{ symptom: "hang", program: "\t", feature: "comment" }]);
  });

  test("--probe-only generates nothing", () => {
    const report = JSON.parse(workspace(AWK).sh(fuzzing(awk(), "--probe-only --json")).stdout);
    expect(report).toMatchObject({
      version: 1,
      programs: 0,
      endedBy: "probes",
      profile: { nearest: "standard" },
    });
  });

  test("Ctrl-C keeps what was found, and ends the command with its children", async () => {
    const space = workspace(AWK);
    // Once a finding is saved, the interpreter only waits.
    const command = `test -d kept && { sleep 100 & echo $! > child; wait; }; ${awk("fault=skip")}`;
    const script = `exec ${fuzzing(command, "--time 100 --timeout 90 --out kept -j 1")}`;
    const child = spawn("sh", ["-c", script], { cwd: space.folder, env: space.env });
    let stdout = "";
    child.stdout.on("data", (chunk) => (stdout += chunk));
    const sleeper = () => Number(readFileSync(join(space.folder, "child"), "utf8"));
    await vi.waitFor(() => expect(sleeper()).toBeGreaterThan(0), { timeout: 80_000 });
    child.kill("SIGINT");
    expect((await once(child, "close"))[0]).toBe(1);
    expect(stdout).toMatch(/Interrupted\. 1 finding in/);
    expect(readdirSync(join(space.folder, "kept"))).toHaveLength(5);
    await vi.waitFor(() => expect(isRunning(sleeper())).toBe(false));
  });
});

test.each([
  ["prints nothing", "true {}", "wrong output"],
  ["is killed", "kill -SEGV $$ # {}", "crash"],
  ["never ends", "sleep 100 # {}", "hang"],
])("a command that %s is one finding", (_, command, symptom) => {
  const { status, stdout } = workspace().sh(fuzzing(command, "--timeout 1 --json"));
  expect({ status, ...JSON.parse(stdout) }).toMatchObject({
    status: 1,
    programs: 0,
    findings: [{ symptom }],
  });
});

test("--time ends a run that is waiting for a command", () => {
  const { stdout } = workspace().sh(fuzzing("sleep 1000 # {}", "--timeout 1000 --time 0.5 --json"));
  expect(JSON.parse(stdout)).toMatchObject({ endedBy: "time", findings: [] });
});

test.each([
  [fuzzing("./missing {}", ""), "cannot run `./missing {}`"],
  [fuzzing("sh missing.sh {}", ""), "missing.sh"],
  [fuzzing("false", ""), "Write {} where the program's file goes"],
  ["esoc fuzz --against 'cat {}'", "--against needs the interpreter's language"],
  ["esoc fuzz --probe-only", "--probe-only needs an interpreter"],
  ["esoc fuzz -t unlambda -d esolang-agentic", "has no unlambda"],
  ["esoc fuzz --runs 0", "runs must be 1 or more"],
  ["esoc fuzz --out file/inside", "cannot write in file/inside"],
  ["esoc fuzz --replay .", "there are no findings in ."],
])("%s is wrong usage", (command, message) => {
  const { status, stdout, stderr } = workspace({ file: "" }).sh(command);
  expect({ status, stdout, stderr }).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

test.each([
  ['"version": 1', '"version": 2', "its version is 2, and this esoc reads version 1"],
  ['"brainfuck"', '"cobol"', "`target`"],
  ["{", "", "JSON"],
])("a record with %s changed to %s is refused", (sound, damaged, message) => {
  const space = workspace();
  cpSync(packagePath("tests/fuzz/findings"), space.folder, { recursive: true });
  const name = "brainfuck-function-09f55e36.json";
  space.write(name, readFileSync(join(space.folder, name), "utf8").replace(sound, damaged));
  const { status, stderr } = space.sh(`esoc fuzz --replay ${name}`);
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(message) });
});
