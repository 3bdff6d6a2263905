import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    globalSetup: ["tests/support/generate.ts"],
    // The files share workers, so that the compiler is loaded and warmed up once for each core.
    maxWorkers: "100%",
    isolate: false,
    server: { deps: { inline: ["jsonc-parser"] } },
    unstubEnvs: true,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
