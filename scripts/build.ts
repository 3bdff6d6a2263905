/** Makes dist/: the command, the library for Node and for browsers, the playground, and its declarations. */
import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { packagePath } from "../src/support/files/package.ts";
import { bundleForBrowsers, bundleForNode } from "./bundle.ts";
import { saveBytecode } from "./bytecode.ts";
import { buildKitAssets } from "./kit-assets.ts";
import { buildPlayground } from "./playground.ts";

rmSync(packagePath("dist"), { recursive: true, force: true });
await bundleForNode(packagePath("dist"));
await saveBytecode(packagePath("dist"));
await bundleForBrowsers(packagePath("dist/browser"));
await buildKitAssets(packagePath("dist/kit"));
await buildPlayground(packagePath("dist/playground"));
const tsc = [packagePath("node_modules/typescript/bin/tsc"), "-p", packagePath("tsconfig.types.json")];
process.exitCode = spawnSync(process.execPath, tsc, { stdio: "inherit" }).status ?? 1;
