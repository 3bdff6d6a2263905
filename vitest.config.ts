import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const root = fileURLToPath(new URL(".", import.meta.url)).replace(/[^\w/]/g, "\\$&");
/** Node runs these folders itself, through tests/support/loader.js. */
const COMPILER = new RegExp(`^${root}(?:ir|frontend|backends|runtime)/`);

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    tags: [{ name: "long", description: "Left to `npm run test:long`" }],
    globalSetup: ["tests/support/generate.ts"],
    // The files share workers, so that the compiler is loaded and warmed up once for each core.
    maxWorkers: "100%",
    isolate: false,
    execArgv: ["--import", new URL("tests/support/loader.js", import.meta.url).href],
    server: { deps: { external: [COMPILER], inline: ["jsonc-parser"] } },
    // Node reads extra certificates at every start, which triples the time that takes.
    env: { NODE_EXTRA_CA_CERTS: "" },
    unstubEnvs: true,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
