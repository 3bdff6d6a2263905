// `settle` only reads options: nothing here makes a request.
import { resolve, sep } from "node:path";
import { expect, test } from "vitest";
import { settle } from "../../src/experiment/eval/settings.ts";

const settled = (env, options = {}) =>
  settle({
    model: "gpt-5.2",
    language: "befunge98",
    regime: "react",
    ...options,
    env: { OPENROUTER_API_KEY: "key\r\n", ...env },
  });

test("the defaults are those of esolang-run", () => {
  expect(settled({})).toMatchObject({
    maxAttempts: 5,
    limits: { seconds: 5 },
    file: "results/react/gpt-5.2/befunge98.jsonl",
    service: { key: "key", modelId: "openai/gpt-5.2", maxTokens: 8192, temperature: 0.2 },
  });
});

test("the most specific limit of tokens wins", () => {
  const names = ["REACT", "BEFUNGE98_REACT", "GPT_5_2_REACT", "GPT_5_2_BEFUNGE98_REACT"];
  const env = { MAX_TOKENS_ZERO_SHOT: "9" };
  for (const [index, name] of names.entries()) {
    env[`MAX_TOKENS_${name}`] = `${index + 1}`;
    expect(settled(env).service.maxTokens).toBe(index + 1);
  }
});

test("the other variables are read", () => {
  const env = {
    MAX_ATTEMPTS_REACT: " 2 ",
    MAX_ATTEMPTS_ZERO_SHOT: "2",
    ESOLANG_MAX_PROBLEMS: "",
    ESOLANG_RESULTS_DIR: "out",
    ESOLANG_DATASET_PATH: "mine.json",
    OPENROUTER_MODEL_GPT_5_2: "other/model",
    OPENROUTER_TEMPERATURE: "0",
  };
  expect(settled(env)).toMatchObject({
    maxAttempts: 2,
    maxProblems: undefined,
    dataset: "mine.json",
    file: "out/react/gpt-5.2/befunge98.jsonl",
    service: { modelId: "other/model", temperature: 0 },
  });
  expect(settled(env, { regime: "zero-shot" }).maxAttempts).toBe(1);
});

test("another server needs no key, and gets the model's name as it is", () => {
  const { service } = settled(
    { OPENROUTER_API_KEY: "" },
    { baseUrl: "http://127.0.0.1/v1/chat/completions/" },
  );
  expect(service).toMatchObject({ baseUrl: "http://127.0.0.1/v1", key: undefined, modelId: "gpt-5.2" });
});

test("each model has one folder of its own, inside the results", () => {
  const models = ["..", ".", "../../x", "/etc/x", "a/b", "a%2Fb", "a_b", "a\\b", "c:free", "\0", "é"];
  const files = models.map((model) => resolve(settled({}, { model }).file));
  for (const file of files) expect(resolve(file, "../..")).toBe(resolve("results/react"));
  expect(new Set(files).size).toBe(models.length);
  expect(files[4].split(sep).at(-2)).toBe("a%2Fb");
});

test.each([
  [{ OPENROUTER_API_KEY: "" }, {}, "OPENROUTER_API_KEY is not set"],
  [
    { OPENROUTER_API_KEY: "top\nsecret" },
    {},
    /^OPENROUTER_API_KEY holds a space, a line break or a .* ASCII$/,
  ],
  [
    { ESOLANG_MAX_PROBLEMS: "five" },
    {},
    'ESOLANG_MAX_PROBLEMS must be a whole number of 0 or more, not "five"',
  ],
  [{ MAX_ATTEMPTS_REACT: "0" }, {}, "MAX_ATTEMPTS_REACT must be a whole number of 1 or more"],
  [{ OPENROUTER_TEMPERATURE: "0,2" }, {}, "OPENROUTER_TEMPERATURE must be a number from 0 to 2"],
  [{}, { baseUrl: "" }, "the base URL should look like"],
  [{}, { baseUrl: "localhost:8080" }, "the base URL should look like"],
  [{}, { baseUrl: "http://me:secret@127.0.0.1/v1" }, "cannot hold a password"],
  [{}, { model: " " }, "no model was given"],
  [{}, { model: "m".repeat(300) }, "too long"],
  [{}, { regime: "one_shot" }, "choose from zero_shot"],
  [{}, { jobs: 0 }, "jobs must be a whole number from 1 to 256"],
])("%j with %j is refused", (env, options, message) => {
  expect(() => settled(env, options)).toThrow(message);
});
