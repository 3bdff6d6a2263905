// `npm pack` in a fresh copy of the checkout, unpacked beside its declared dependencies and nothing else.
/** @module-tag long */
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { packagePath } from "../../src/support/files/package.ts";

const NOT_IN_A_CLONE = /^(?:\.git|\.\w+_cache|node_modules|dist|.*\.generated\.ts)$/;

const root = mkdtempSync(join(tmpdir(), "esoc-packed-"));
const project = join(root, "project");
const home = join(project, "node_modules/esoc");
const cli = join(home, manifest.bin.esoc);
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, npm_config_update_notifier: "false" };
const options = { cwd: project, env, encoding: "utf8", timeout: 100_000 };
const esoc = (...args) => spawnSync(cli, args, options);

beforeAll(() => {
  const clone = join(root, "clone");
  cpSync(packagePath("."), clone, {
    recursive: true,
    filter: (path) => !NOT_IN_A_CLONE.test(basename(path)),
  });
  symlinkSync(packagePath("node_modules"), join(clone, "node_modules"));
  execFileSync("npm", ["pack", "--offline", "--pack-destination", root], { cwd: clone, env, stdio: "pipe" });
  mkdirSync(home, { recursive: true });
  execFileSync("tar", [
    "-xzf",
    join(root, `esoc-${manifest.version}.tgz`),
    "-C",
    home,
    "--strip-components=1",
  ]);
  for (const name of Object.keys(manifest.dependencies)) {
    symlinkSync(packagePath(`node_modules/${name}`), join(project, "node_modules", name));
  }
}, 300_000);
afterAll(() => rmSync(root, { recursive: true, force: true }));

test("builds and runs sum.eso", () => {
  expect(esoc("build", join(home, "examples/sum.eso"), "--target", "brainfuck").stderr).toBe("");
  expect(esoc("run", "sum.bf", "--input", "2 40").stdout).toBe("42\n");
});

test("has the files that its commands copy", () => {
  expect(esoc("kit", "--target", "brainfuck", "--condition", "library", "--out", "kit").status).toBe(0);
  expect(readdirSync(join(project, "kit"))).toContain("AGENTS.md");
});

test("has an API whose declarations stand alone", () => {
  const script = `import { run } from "esoc";
    import * as helper from "esoc/stdlib";
    // @ts-expect-error
    const wrong = () => run("", { target: "cobol" });
    console.log((await run("fn main() { print(6 * 7); }")).text, Object.keys(helper).length > 0);`;
  writeFileSync(join(project, "use.mts"), script);
  const tsc = [packagePath("node_modules/typescript/bin/tsc"), "--strict", "--module", "nodenext", "use.mts"];
  expect(spawnSync(process.execPath, tsc, options)).toMatchObject({ stdout: "", status: 0 });
  expect(spawnSync(process.execPath, ["use.mjs"], options).stdout).toBe("42 true\n");
});

test("holds no path of the machine that packed it", () => {
  const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const leaks = files.filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes(root));
  expect(leaks.map(({ name }) => name)).toEqual([]);
});

describe("esoc playground", () => {
  let server = null;
  let address = null;
  beforeAll(async () => {
    server = spawn(cli, ["playground", "--port", "0"], { cwd: project, env });
    address = new URL(String(await once(server.stdout, "data")));
  });
  afterAll(() => server?.kill());

  async function ask(path, more = {}) {
    const [response] = await once(request(address, { path, ...more }).end(), "response");
    const body = Buffer.concat(await response.toArray()).toString();
    return { status: response.statusCode, type: response.headers["content-type"], body };
  }

  test("serves on loopback the files that it writes", async () => {
    expect(address.hostname).toBe("127.0.0.1");
    expect(await ask("/?from=here")).toMatchObject({ status: 200, type: "text/html; charset=utf-8" });
    expect(esoc("playground", "--out", "site").status).toBe(0);
    const names = readdirSync(join(project, "site"));
    expect(names).toHaveLength(6);
    for (const name of names) {
      expect((await ask(`/${name}`)).body === readFileSync(join(project, "site", name), "utf8"), name).toBe(
        true,
      );
    }
  });

  test("serves nothing else, and to no other name", async () => {
    for (const path of ["/../cli.js", "/%2e%2e/cli.js", "//index.html", "/package.json", "/constructor"]) {
      expect((await ask(path)).status, path).toBe(404);
    }
    expect((await ask("/", { method: "POST" })).status).toBe(405);
    expect((await ask("/", { headers: { host: "localhost.example" } })).status).toBe(403);
  });

  test("says why it cannot start or write", () => {
    const refusal = (message) => ({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
    expect(esoc("playground", "--port", address.port)).toMatchObject(refusal("it is in use"));
    expect(esoc("playground", "--port", "70000")).toMatchObject(refusal("from 0 to 65535"));
    writeFileSync(join(project, "index.html"), "mine");
    expect(esoc("playground", "--out", ".")).toMatchObject(refusal("index.html is another page"));
    expect(readFileSync(join(project, "index.html"), "utf8")).toBe("mine");
  });
});
