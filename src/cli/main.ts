#!/usr/bin/env node
import { COMPILER_COMMANDS } from "./commands.ts";
import { runCli } from "./run-cli.ts";

void runCli({
  ...COMPILER_COMMANDS,
  build: [COMPILER_COMMANDS.build[0], () => import("./build-for.ts")],
  fmt: ["Lay out Eso source in the one style", () => import("./fmt.ts")],
  lsp: ["Serve an editor as a language server", () => import("./lsp.ts")],
  fuzz: ["Test our compiler, or your interpreter, on generated programs", () => import("./fuzz.ts")],
  kit: ["Write a workspace for an agent, with or without the helper library", () => import("./kit.ts")],
  cases: ["Write the 80 benchmark problems with fresh tests", () => import("./cases.ts")],
  eval: ["Ask a model for programs, and grade them", () => import("./eval.ts")],
  report: ["Summarise the results of eval or ablate, or grade them again", () => import("./report.ts")],
  harness: ["Give an agent the problems in order, with hidden tests", () => import("./harness.ts")],
  ablate: ["Run agents over conditions and targets, and print the table", () => import("./ablate.ts")],
  playground: ["Serve a page where Eso is compiled and run as you type", () => import("./playground.ts")],
});
