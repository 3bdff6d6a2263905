import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { describe, expect, test } from "vitest";
import { Unsupported } from "../../backends/backend.ts";
import { compileIr } from "../../backends/compile.ts";
import { backend } from "../../backends/wasm/index.ts";
import { Builder } from "../../ir/builder.ts";
import { binary } from "../../ir/expr.ts";
import { parseProgram } from "../../ir/parse.ts";
import { runWasm } from "../../src/api/wasm/index.ts";

const options = { dialect: "standard", optimize: "none" };
const build = (text, optimize = "none") => compileIr(parseProgram(text), backend, { ...options, optimize });
const textOf = (bytes) => Buffer.from(bytes).toString("latin1");
const ECHO = `fn main() {
  local $c:0..255
  loop 'bytes {
    $c = read char
    if ($c == 0) {
      exit 'bytes
    }
    write_byte $c
  }
}`;
const DEPTH = `fn main() {
  local $n
  $n = read int
  $n = call depth($n)
  write_int $n
}
fn depth($left) -> int {
  if ($left == 0) {
    return 0
  }
  $left = call depth(($left - 1))
  return (($left % 1000) + 1)
}`;

test.each(["none", "speed", "size"])("input longer than the buffers passes through at -O %s", (level) => {
  const input = Uint8Array.from({ length: 20_000 }, (_, index) => 1 + (index % 255));
  expect(runWasm(build(ECHO, level).code, { input }).output).toEqual(input);
});

test("output is given before each wait for input", () => {
  const events = [];
  const pieces = ["ab", "c", ""];
  const input = () => {
    events.push("wait");
    return Buffer.from(pieces.shift());
  };
  runWasm(build(ECHO).code, { input, onOutput: (bytes) => events.push(textOf(bytes)) });
  expect(events).toEqual(["wait", "ab", "wait", "c", "wait"]);
});

test("recursion goes a million deep", () => {
  expect(textOf(runWasm(build(DEPTH).code, { input: "1000001" }).output)).toBe("1");
});

describe("limits", () => {
  const endless = (body) => build(`array #a\narray #b\nfn main() {\nloop 'l {\n${body}\n}\n}`).code;
  test.each([
    ["seconds", () => endless(""), { seconds: 0.05 }],
    ["outputBytes", () => endless("write_byte 65"), { outputBytes: 5000 }],
    ["memoryBytes", () => endless("push #a, 1\npush #b, #a[0]\nwrite_byte #b[0]"), { memoryBytes: 1 << 20 }],
    ["memoryBytes", () => build(DEPTH).code, {}],
  ])("%s stops a run, and the next one works", (limit, code, limits) => {
    expect(runWasm(code(), { limits, input: "2000000000" }).error.limit).toBe(limit);
    expect(textOf(runWasm(build(ECHO).code, { input: "ok" }).output)).toBe("ok");
  });

  test("nesting that binaryen cannot take is refused", () => {
    const b = new Builder();
    const cell = b.global("x");
    const sum = (terms) => Array.from({ length: terms }).reduce((left) => binary("add", left, cell), cell);
    const program = (terms) => ({ main: b.function("main", [], undefined, () => b.writeByte(sum(terms))) });
    expect(runWasm(backend.emit(program(1900), options).code).output).toEqual(Uint8Array.of(0));
    expect(() => backend.emit(program(2100), options)).toThrow(Unsupported);
  });
});

test("what is not a WASI command is named as such", () => {
  expect(runWasm(Buffer.from("(module)")).error.message).toMatch(/^not a WebAssembly module/);
  expect(runWasm(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0))).toMatchObject({
    verdict: "compile_error",
    error: { message: "not a WASI command: it does not export `_start`" },
  });
});

test("spans lie in order inside the module, and name their lines", () => {
  const { code, spans } = build(ECHO, "speed");
  expect(spans.map(({ at }) => at.line)).toContain(8);
  const offsets = [...spans.flatMap(({ start, end }) => [start, end]), code.length];
  expect(offsets).toEqual(offsets.toSorted((a, b) => a - b));
});

test("a module runs under node:wasi as it is", () => {
  const script = `const wasi = new (require("node:wasi").WASI)({ version: "preview1" });
    const module = new WebAssembly.Module(Buffer.from(process.argv[1], "hex"));
    wasi.start(new WebAssembly.Instance(module, wasi.getImportObject()));`;
  const hex = Buffer.from(build(DEPTH, "speed").code).toString("hex");
  expect(spawnSync(process.execPath, ["-e", script, hex], { input: "12\n" }).stdout.toString()).toBe("12");
});

test("a module waits for streams that are not ready", async () => {
  // Opening Node's own streams makes the pipes non-blocking.
  const script = `process.stdin.fd, process.stdout.fd;
    const wasi = new (require("node:wasi").WASI)({ version: "preview1" });
    const module = new WebAssembly.Module(Buffer.from(process.argv[1], "hex"));
    process.exit(wasi.start(new WebAssembly.Instance(module, wasi.getImportObject())));`;
  const child = spawn(process.execPath, ["-e", script, Buffer.from(build(ECHO).code).toString("hex")]);
  const closed = once(child, "close");
  child.stdin.on("error", () => {}).write("a");
  await once(child.stdout, "readable");
  // The module has now found its input empty, and will find its output full.
  await new Promise((resolve) => setTimeout(resolve, 50));
  child.stdin.end("b".repeat(1e6));
  await new Promise((resolve) => setTimeout(resolve, 50));
  expect(Buffer.concat(await child.stdout.toArray()).length).toBe(1e6 + 1);
  expect(await closed).toEqual([0, null]);
});
