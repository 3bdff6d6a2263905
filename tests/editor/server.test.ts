// `esoc lsp` as an editor sees it: an installed command, spoken to through the protocol.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import {
  createProtocolConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { profile } from "../../src/index.ts";
import { packagePath } from "../../src/support/files/package.ts";
import { hasProgram } from "../support/outside.ts";
import { installedPackage } from "../support/package.ts";

const SHAPES = `struct Size { width: int, height: int }

// The room that it covers.
fn area(size: Size) -> int {
    size.width * size.height * SCALE
}
`;
const MAIN = `import "./shapes.eso";
const SCALE = 1;
enum Turn { Left, Right { by: int } }
fn main() {
    let width = read_int();
    let sizes = [];
    sizes.push(Size { width, height: 2 });
    for size in sizes { println(f"😀 {area(size) + width}"); }
    match (Turn::Right { by: 1 }) {
        Turn::Right { by } if by > width => println(by),
        _ => println(read_line().trim()),
    }
}
`;
const OTHER =
  'import "./shapes.eso";\nconst SCALE = 2;\nfn main() { print(Size { width: 1, height: 2 }.width); }\n';

const { workspace } = await installedPackage();
const space = workspace({ "main.eso": MAIN, "shapes.eso": SHAPES, "other.eso": OTHER });
const uriOf = (name) => pathToFileURL(join(realpathSync(space.folder), name)).href;
const texts = new Map();
const published = new Map();
let [server, connection, version] = [null, null, 0];

beforeAll(async () => {
  server = spawn("esoc", ["lsp", "--stdio", "--target", "whitespace"], { env: space.env });
  connection = createProtocolConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  connection.onNotification("textDocument/publishDiagnostics", (params) => published.set(params.uri, params));
  connection.listen();
  await connection.sendRequest("initialize", { processId: null, rootUri: uriOf(""), capabilities: {} });
  await connection.sendNotification("initialized", {});
});
afterAll(() => server.kill());

/** Opens the file with this text, or changes it to that, and gives its diagnostics. */
async function write(name, text) {
  const textDocument = { uri: uriOf(name), version: ++version };
  if (texts.has(name))
    await connection.sendNotification("textDocument/didChange", { textDocument, contentChanges: [{ text }] });
  else
    await connection.sendNotification("textDocument/didOpen", {
      textDocument: { ...textDocument, languageId: "eso", text },
    });
  texts.set(name, text);
  await expect
    .poll(() => published.get(uriOf(name))?.version, { timeout: 60_000, interval: 10 })
    .toBe(version);
  return published.get(uriOf(name)).diagnostics;
}

const documentOf = (text) => TextDocument.create("", "eso", 0, text);
const applied = (text, edits) => TextDocument.applyEdits(documentOf(text), edits);
const ask = (method, name, params = {}) =>
  connection.sendRequest(`textDocument/${method}`, { textDocument: { uri: uriOf(name) }, ...params });

/** Asks at the `^` in a piece of main.eso. */
function askAt(method, piece, params = {}) {
  const text = texts.get("main.eso");
  const start = text.indexOf(piece.replace("^", ""));
  expect(start, piece).not.toBe(-1);
  return ask(method, "main.eso", {
    position: documentOf(text).positionAt(start + piece.indexOf("^")),
    ...params,
  });
}

const hovered = async (piece) => (await askAt("hover", piece)).contents.value;
const completed = async (piece) => (await askAt("completion", piece)).map(({ label }) => label);
const places = (locations) =>
  locations.map(({ uri, range }) => `${uri.replace(/.*\//, "")}:${range.start.line + 1}`);

test("reports an error where it is, with its fix, until it is mended", async () => {
  const wrong = 'fn main() {\r\n    print("😀", "abc".length);\r\n}\r\n';
  const [{ range, message }] = await write("main.eso", wrong);
  expect([documentOf(wrong).getText(range), message]).toEqual(["length", expect.stringContaining("hint:")]);
  const [{ edit }] = await ask("codeAction", "main.eso", { range, context: { diagnostics: [] } });
  const mended = applied(wrong, edit.changes[uriOf("main.eso")]);
  expect(mended).toBe(wrong.replace("length", "len()"));
  expect(await write("main.eso", mended)).toEqual([]);
});

test("checks an imported file as a part of its program, with the text that the editor holds", async () => {
  expect(await write("main.eso", MAIN)).toEqual([]);
  expect(await write("shapes.eso", SHAPES.replace("fn area", "fn room"))).toEqual([]);
  await expect.poll(() => published.get(uriOf("main.eso")).diagnostics[0]?.message).toMatch(/`area`/);
  await write("shapes.eso", SHAPES);
});

test("gives types, docs and definitions", async () => {
  expect(await hovered("let siz^es")).toBe("```eso\nlet sizes: [Size]\n```");
  expect(await hovered("{ar^ea(")).toBe("```eso\nfn area(size: Size) -> int\n```\nThe room that it covers.");
  expect(await hovered("println(b^y)")).toContain("let by: int");
  expect(await hovered(".tr^im")).toMatch(/fn trim\(.*\n```\n\w/);
  expect(await hovered("read_^int")).toContain("no number");
  expect(places(await askAt("definition", "hei^ght: 2"))).toEqual(["shapes.eso:1"]);
  expect(places(await askAt("definition", "Turn::Ri^ght { by }"))).toEqual(["main.eso:3"]);
  const [{ uri, range }] = await askAt("definition", ".tr^im");
  expect(documentOf(readFileSync(new URL(uri), "utf8")).getText(range)).toBe("trim");
  const uses = await askAt("references", "let wid^th", { context: { includeDeclaration: false } });
  expect(places(uses)).toEqual(["main.eso:7", "main.eso:8", "main.eso:10"]);
});

test("renames in every program, and refuses a name that would change the meaning", async () => {
  const renamed = async (piece, newName) => {
    const { changes } = await askAt("rename", piece, { newName });
    const edited = (name, text) => applied(text, changes[uriOf(name)] ?? []);
    return [edited("main.eso", MAIN), edited("shapes.eso", SHAPES), edited("other.eso", OTHER)];
  };
  expect(await renamed("hei^ght: 2", "tall")).toEqual(
    [MAIN, SHAPES, OTHER].map((text) => text.replaceAll("height", "tall")),
  );
  expect(await renamed("let wid^th", "w")).toEqual([
    MAIN.replaceAll("width", "w").replace("{ w,", "{ width: w,"),
    SHAPES,
    OTHER,
  ]);
  expect((await renamed("{ b^y: int", "n"))[0]).toContain("Turn::Right { n: by } if by >");
  await expect(renamed("let wid^th", "by")).rejects.toThrow(/is taken/);
  await expect(renamed("{ar^ea(", "trim")).rejects.toThrow(/is taken/);
  await expect(renamed("let wid^th", "if")).rejects.toThrow(/cannot be a name/);
  await expect(askAt("prepareRename", ".tr^im")).rejects.toThrow(/belongs to Eso/);
});

test("stays useful while a line is half typed", async () => {
  const typing = (line) => write("main.eso", MAIN.replace("    match", `    ${line}\n    match`));
  await typing("if area(sizes[0].");
  expect(await completed("[0].^")).toEqual(expect.arrayContaining(["width", "height", "area"]));
  expect(await completed("[0].^")).not.toContain("trim");
  expect(await hovered("if ar^ea")).toContain("fn area");
  await expect(askAt("rename", "let siz^es", { newName: "all" })).rejects.toThrow(/mend the errors/);
  await typing("let t = Turn::");
  expect(await completed("t = Turn::^")).toEqual(["Left", "Right"]);
  await typing("for n in 0..3 { print(wi // wi");
  expect(await completed("print(wi^")).toEqual(
    expect.arrayContaining(["width", "n", "SCALE", "words", "while"]),
  );
  expect(await completed("// wi^")).toEqual([]);
  await write("main.eso", MAIN);
  expect(await completed("^    match")).not.toContain("size");
});

test("formats, and gives each line the bytes that the profile does", async () => {
  const untidy = "fn main(){\nlet n=read_int();println(n*n);}";
  await write("main.eso", untidy);
  const text = applied(
    untidy,
    await ask("formatting", "main.eso", { options: { tabSize: 2, insertSpaces: true } }),
  );
  expect(text).toBe("fn main() {\n    let n = read_int();\n    println(n * n);\n}\n");
  await write("main.eso", text);
  const range = { start: { line: 0, character: 0 }, end: { line: 9, character: 0 } };
  const hint = (await ask("inlayHint", "main.eso", { range })).find(({ position }) => position.line === 2);
  const { lines } = await profile(text, { target: "whitespace", input: "2" });
  const { bytes } = lines.find(({ file, line }) => file === "main.eso" && line === 3);
  expect(hint).toMatchObject({ position: { character: 19 }, label: `${bytes} bytes` });
});

test("ends when it is told to", async () => {
  await connection.sendRequest("shutdown");
  await connection.sendNotification("exit");
  expect(await once(server, "exit")).toEqual([0, null]);
});

test.skipIf(!hasProgram("nvim"))("works in Neovim, set up as the manual says", () => {
  const manual = readFileSync(packagePath("docs/editors.md"), "utf8");
  space.write("init.lua", /```lua\n(.*?)```/s.exec(manual)[1]);
  space.write("typo.eso", "fn main(){let total=1;print(totl);}\n");
  const script = packagePath("tests/editor/neovim.lua");
  const homes = "XDG_CACHE_HOME=$PWD XDG_DATA_HOME=$PWD XDG_STATE_HOME=$PWD";
  const { stdout, stderr } = space.sh(`${homes} nvim --headless --clean -n -c 'luafile ${script}' -c 'qa!'`);
  expect(stdout, stderr).toBe("unknown variable `totl`\nfn main() {\n    let sum = 1;\n    print(sum);\n}\n");
});
