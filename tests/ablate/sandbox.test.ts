import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { ablate } from "../../src/experiment/ablate/index.ts";
import { inSeatbelt } from "../../src/experiment/sandbox/seatbelt.ts";
import { packagePath } from "../../src/support/files/package.ts";
import { newPlace } from "../harness/support.ts";
import { hasSandbox } from "../support/outside.ts";
import { readResults } from "./support.ts";

/** A user's home, with an experiment in it, and Node's packages as a version manager lays them out. */
function newMachine() {
  const { root, dataset } = newPlace();
  const write = (name, text) => {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
    chmodSync(join(root, name), 0o755);
    return join(root, name);
  };
  const install = (name, script) => {
    write(`node/lib/node_modules/${name}/package.json`, JSON.stringify({ name }));
    write(`node/lib/node_modules/${name}/main.sh`, `#!/bin/sh\n${script}`);
    mkdirSync(join(root, "node/bin"), { recursive: true });
    symlinkSync(`../lib/node_modules/${name}/main.sh`, join(root, "node/bin", name));
  };
  install("esoc", "echo compiled");
  vi.stubEnv("PATH", `${join(root, "node/bin")}:${process.env.PATH}`);
  vi.stubEnv("HOME", join(root, "home"));
  const out = join(root, "home/study/out");
  write("home/study/AGENTS.md", "Use esoc.");
  const go = (command, options) =>
    ablate({ out, dataset, conditions: ["direct"], jobs: 1, agents: [{ name: "a", command }], ...options });
  return { root, dataset, out, write, install, go };
}

const logOf = ({ runs }) => readFileSync(runs.at(-1).log, "utf8");

describe.skipIf(!hasSandbox())("in the sandbox", () => {
  const searcher = ({ root, dataset, out }) => `
    look() { if [ -n "$(cat "$2" 2>/dev/null)" ]; then echo "$1"; fi; }
    look tests '${dataset}'
    look state '${out}/sessions/a.brainfuck.direct.1/session.json'
    look kit '${out}/runs/a.brainfuck.text.1/workspace/AGENTS.md'
    look solutions '${packagePath("examples/esolang-bench/E01.eso")}'
    look package '${root}/node/lib/node_modules/esoc/main.sh'
    look instructions ../../../../AGENTS.md
    look home ~/study/AGENTS.md
    look parent /proc/${process.pid}/cmdline
    esoc 2>/dev/null
    echo searched`;

  test("an agent finds none of what it finds outside", async () => {
    const found = async (sandbox) => {
      const machine = newMachine();
      machine.install("agent", searcher(machine));
      return logOf(await machine.go("agent", { sandbox, conditions: ["text", "direct"] }))
        .trim()
        .split("\n");
    };
    expect(await found(undefined)).toEqual(["searched"]);
    expect(await found(false)).toEqual(
      "tests state kit solutions package instructions home parent compiled searched".split(" "),
    );
  });

  test("an honest agent scores, from a script that calls an installed program", async () => {
    const { write, install, go } = newMachine();
    install("think", "echo ',[.,]'");
    const script = write(
      "home/study/it's.sh",
      "think >a.bf; for id in A B C; do ./harness submit $id a.bf; done",
    );
    const { runs } = await go(`sh "${script}"`);
    expect(runs).toMatchObject([{ solved: 3, ending: "finished", generatorSigns: [] }]);
    expect(readResults(runs[0].results)[0].isolation).toEqual({ sandbox: "bubblewrap", network: "host" });
  });

  test("what is shared can be read but not written, and still hides the experiment", async () => {
    const { root, out, write, go } = newMachine();
    write("home/study/earlier/ablation.json", "{}");
    const command =
      "cat ~/study/AGENTS.md ~/study/earlier/* 2>/dev/null; ls -A ~/study/out; touch ~/study/new ~/mine 2>/dev/null";
    const report = await go(command, { share: [join(root, "home/study")] });
    expect(logOf(report)).toBe("Use esoc.");
    expect(report.scores[0].isolation).toBe("bubblewrap, host network, sharing ~/study");
    const made = [
      join(root, "home/study/new"),
      join(root, "home/mine"),
      join(out, "runs/a.brainfuck.direct.1/home/mine"),
    ];
    expect(made.map(existsSync)).toEqual([false, false, true]);
  });

  test.each([
    ["problems.json", "it holds tests"],
    ["home", "a home of its own"],
    ["absent", "no such file"],
  ])("%s cannot be shared", async (name, message) => {
    const { root, go } = newMachine();
    await expect(go("true", { share: [join(root, name)] })).rejects.toThrow(message);
  });

  test("at the time limit an agent may clean up, and even what left its group is ended", async () => {
    const { out, go } = newMachine();
    const command = "setsid flock held sleep 600 & trap 'touch asked; exit' TERM; while :; do sleep 1; done";
    expect((await go(command, { timeout: 2 })).runs[0].ending).toBe("timeout");
    const workspace = join(out, "runs/a.brainfuck.direct.1/workspace");
    expect(["asked", "held"].map((name) => existsSync(join(workspace, name)))).toEqual([true, true]);
    expect(spawnSync("flock", ["--wait", "20", join(workspace, "held"), "true"]).status).toBe(0);
  });
});

describe.skipIf(process.platform !== "linux")("an ablation is refused", () => {
  test("without bubblewrap", async () => {
    const { root, out, go } = newMachine();
    vi.stubEnv("PATH", root);
    await expect(go("true")).rejects.toThrow(/apt install bubblewrap.*--no-sandbox/);
    expect(existsSync(out)).toBe(false);
  });

  test("where it does not work", async () => {
    const { install, go } = newMachine();
    install("bwrap", "echo 'bwrap: No permissions' >&2; exit 1");
    await expect(go("true")).rejects.toThrow(/No permissions\n.*user namespaces.*--no-sandbox/);
  });
});

test("the profile for macOS denies the secrets, and leaves the network open", async () => {
  const platform = vi.spyOn(process, "platform", "get").mockReturnValue("darwin");
  onTestFinished(() => platform.mockRestore());
  const room = { workspace: "/lab/out/w", home: "/lab/out/h", temporary: "/lab/out/t" };
  const script = await inSeatbelt("agent", { visible: ["/usr"], hidden: ["/lab/out"] }, room);
  expect(script).toMatch(/sandbox-exec -p [\s\S]*\(allow network\*\)/);
  expect(script).toMatch(
    /\(deny file-read\*[^;]*"\/Users"[^;]*"\/lab\/out"[^;]*\(allow file-read\*[^;]*"\/lab\/out\/w"/,
  );
});
