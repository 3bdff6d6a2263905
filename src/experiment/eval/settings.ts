/** A run's options, and the environment variables of `esolang-run`, checked and with their defaults. */
import { join } from "node:path";
import { type Dialect, type Family, LANGUAGES, type Language } from "../../../runtime/types.ts";
import { chooseFamily, chooseName } from "../../api/names.ts";
import { UsageError } from "../../support/errors.ts";
import { checkSeconds } from "../harness/rules.ts";
import { DEFAULT_SECONDS, type TestLimits } from "./grade.ts";
import { REGIMES, type Regime } from "./names.ts";

type Environment = Readonly<Record<string, string | undefined>>;

/** In dollars for a million tokens. */
export interface Price {
  readonly prompt: number;
  readonly completion: number;
}

export interface EvalSettings {
  readonly model: string;
  readonly language: Language;
  readonly regime: Regime;
  /** Prompts for a small model. */
  readonly short?: boolean;
  /** In `eso`, grade each program as `esoc check --fix` leaves it. */
  readonly fix?: boolean;
  /** A tier of the dataset, or `all`. */
  readonly difficulty?: string;
  readonly dialect?: Dialect;
  /** The path of a dataset. The default is what `generateCases()` gives. */
  readonly dataset?: string;
  /** Any server with OpenAI's chat completions. The default is OpenRouter. */
  readonly baseUrl?: string;
  /** Such as `low` or `high`; the levels are the service's. With one, no temperature is sent by default. */
  readonly reasoningEffort?: string;
  /** For a service that reports no cost. */
  readonly price?: Price;
  readonly resultsDir?: string;
  /** How many problems to work on at once. The default is 1. */
  readonly jobs?: number;
  /** How often to repeat a request that fails. The default is 6. */
  readonly retries?: number;
  /** For each test. The default is 5 seconds, and the dialect's cap on steps. Eso has 60 seconds to compile. */
  readonly limits?: Partial<TestLimits>;
  /** Where to read the key and the other variables. The default is `process.env`. */
  readonly env?: Environment;
}

export interface Service {
  readonly baseUrl: string;
  readonly key: string | undefined;
  readonly modelId: string;
  readonly maxTokens: number;
  readonly isOpenRouter: boolean;
  readonly temperature: number | undefined;
  /** A temperature that the user chose is never dropped to suit the model. */
  readonly isTemperatureChosen: boolean;
  readonly reasoningEffort: string | undefined;
  readonly price: Price | undefined;
  /** `except` is a list of hosts, as in `NO_PROXY`. */
  readonly proxy: { readonly url: string; readonly except: string } | undefined;
  readonly verbose: boolean;
  readonly logFile: string | undefined;
  readonly seconds: number;
  readonly retries: number;
}

export interface Settings extends Required<Pick<EvalSettings, "model" | "language" | "regime">> {
  readonly dialect: Family;
  readonly short: boolean;
  readonly fix: boolean;
  readonly difficulty: string;
  readonly dataset: string | undefined;
  readonly maxProblems: number | undefined;
  readonly maxAttempts: number;
  readonly jobs: number;
  readonly limits: TestLimits;
  readonly file: string;
  readonly service: Service;
}

const OPENROUTER = "https://openrouter.ai/api/v1";
const MAX_FOLDER_NAME = 200;
const MAX_JOBS = 256;
const DAY = 86_400;

/** `esolang-run` takes these models without their maker, which OpenRouter needs. */
const MODELS_BY_MAKER = {
  openai: ["gpt-5.2", "o3", "o4-mini-high"],
  google: ["gemini-3-pro-preview", "gemini-3-flash-preview"],
  anthropic: ["claude-opus-4.5"],
  qwen: ["qwen3-235b-a22b-2507"],
  moonshotai: ["kimi-k2", "kimi-k2-thinking"],
  "x-ai": ["grok-4"],
};

/** Throws `UsageError`. */
export function settle(options: EvalSettings): Settings {
  const env = new Variables(options?.env ?? process.env);
  const model = typeof options?.model === "string" ? options.model.trim() : "";
  if (model === "") throw new UsageError("no model was given");
  const language = chooseName("language", LANGUAGES, options.language);
  const regime = chooseName("regime", REGIMES, options.regime);
  const { seconds = DEFAULT_SECONDS, steps, compileSeconds } = options.limits ?? {};
  if (compileSeconds !== undefined) checkSeconds("the time to compile", compileSeconds);
  if (!(Number.isFinite(seconds) && seconds > 0)) throw new UsageError(`the timeout cannot be ${seconds}`);
  if (options.fix && regime !== "eso") throw new UsageError("--fix mends Eso, so it needs the regime `eso`");
  const once = regime === "zero_shot" || regime === "few_shot";
  const folder = options.resultsDir ?? env.text("ESOLANG_RESULTS_DIR") ?? "results";
  return {
    model,
    language,
    regime,
    dialect: chooseFamily(options.dialect),
    short: Boolean(options.short),
    fix: Boolean(options.fix),
    difficulty: options.difficulty ?? "all",
    dataset: options.dataset ?? env.text("ESOLANG_DATASET_PATH"),
    maxProblems: env.count(0, "ESOLANG_MAX_PROBLEMS"),
    maxAttempts: once ? 1 : (env.count(1, variable("MAX_ATTEMPTS", regime)) ?? 5),
    jobs: whole("jobs", options.jobs ?? 1, 1, MAX_JOBS),
    limits: {
      seconds,
      compileSeconds,
      ...(steps !== undefined && { steps: whole("the limit of steps", steps, 0) }),
    },
    file: join(folder, regime, folderOf(model), `${language}.jsonl`),
    service: serviceOf({ ...options, model, language, regime }, env),
  };
}

function serviceOf({ model, language, regime, ...options }: EvalSettings, env: Variables): Service {
  const url = parseBaseUrl(options.baseUrl ?? OPENROUTER);
  const isOpenRouter = url.hostname === new URL(OPENROUTER).hostname;
  const key = env.text("OPENROUTER_API_KEY");
  if (key === undefined && isOpenRouter) {
    throw new UsageError("OPENROUTER_API_KEY is not set; set it, or name another server with --base-url");
  }
  if (key !== undefined && !/^[!-~]+$/.test(key)) {
    throw new UsageError("OPENROUTER_API_KEY holds a space, a line break or a character beyond ASCII");
  }
  const maker = Object.entries(MODELS_BY_MAKER).find(([, models]) => models.includes(model))?.[0];
  const tokenLimits = [[model, language], [model], [language], []].map((scope) =>
    variable("MAX_TOKENS", ...scope, regime),
  );
  const { price } = options;
  if (
    price &&
    ![price.prompt, price.completion].every((dollars) => Number.isFinite(dollars) && dollars >= 0)
  ) {
    throw new UsageError("a price is two numbers, such as 1.25,10: dollars for a million tokens in, and out");
  }
  const reasoningEffort = options.reasoningEffort?.trim().toLowerCase();
  if (reasoningEffort !== undefined && !/^[a-z]{1,20}$/.test(reasoningEffort)) {
    throw new UsageError("the reasoning effort is a word, such as low, medium or high");
  }
  const chosen = env.text("OPENROUTER_TEMPERATURE");
  const sendsNone = chosen === undefined ? reasoningEffort !== undefined : chosen.toLowerCase() === "none";
  return {
    baseUrl: url.href,
    isOpenRouter,
    key,
    modelId:
      env.text(variable("OPENROUTER_MODEL", model)) ?? (isOpenRouter && maker ? `${maker}/${model}` : model),
    maxTokens: env.count(1, ...tokenLimits) ?? 8192,
    temperature: sendsNone ? undefined : (env.number("OPENROUTER_TEMPERATURE", 0, 2) ?? 0.2),
    isTemperatureChosen: chosen !== undefined,
    reasoningEffort,
    price,
    // Plain HTTP is for a local server, and a proxy could read the key in it.
    proxy: url.protocol === "https:" ? proxyOf(env) : undefined,
    verbose: env.text("OPENROUTER_VERBOSE") === "1",
    logFile: env.text("OPENROUTER_LOG_FILE"),
    seconds: env.number("OPENROUTER_TIMEOUT_SECONDS", 0.001, DAY) ?? 600,
    retries: whole("retries", options.retries ?? 6, 0),
  };
}

function proxyOf(env: Variables): Service["proxy"] {
  const text = env.text("https_proxy") ?? env.text("HTTPS_PROXY");
  if (text === undefined) return undefined;
  const url = text.includes("://") ? text : `http://${text}`;
  if (!/^https?:/i.test(url) || !URL.canParse(url)) {
    throw new UsageError("HTTPS_PROXY should look like http://proxy.example:3128");
  }
  return { url, except: env.text("no_proxy") ?? env.text("NO_PROXY") ?? "" };
}

/** The messages leave the URL out, since someone may have put a key in it. */
function parseBaseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new UsageError("the base URL should look like http://localhost:8080/v1");
  }
  if (url.username || url.password || url.search || url.hash) {
    throw new UsageError(
      "the base URL cannot hold a password or a query; the key goes in OPENROUTER_API_KEY",
    );
  }
  url.pathname = url.pathname.replace(/(?:\/chat\/completions)?\/*$/, "");
  return url;
}

/** One folder, whatever the name holds, and a different one for each name. */
function folderOf(model: string): string {
  const folder = model.replace(/^\.|\.$|[^\w.@+-]/gu, (character) =>
    Buffer.from(character).toString("hex").toUpperCase().replace(/../g, "%$&"),
  );
  if (folder.length > MAX_FOLDER_NAME) {
    throw new UsageError(`the model's name is too long for a folder: the limit is ${MAX_FOLDER_NAME} bytes`);
  }
  return folder;
}

function variable(...parts: string[]): string {
  return parts.join("_").toUpperCase().replace(/\W/g, "_");
}

function whole(name: string, value: number | string, min: number, max = Number.MAX_SAFE_INTEGER): number {
  const number = /^\+?\d+(?:_\d+)*$/.test(`${value}`) ? Number(`${value}`.replaceAll("_", "")) : Number.NaN;
  if (number >= min && number <= max) return number;
  const range = max === Number.MAX_SAFE_INTEGER ? `of ${min} or more` : `from ${min} to ${max}`;
  throw new UsageError(`${name} must be a whole number ${range}, not ${JSON.stringify(value)}`);
}

/** A variable that is empty counts as unset. One that is malformed is refused: a run costs money. */
class Variables {
  constructor(private readonly env: Environment) {}

  text(name: string): string | undefined {
    return this.env[name]?.trim() || undefined;
  }

  /** From the first of `names` that is set. */
  count(min: number, ...names: string[]): number | undefined {
    const name = names.find((name) => this.text(name));
    return name === undefined ? undefined : whole(name, `${this.text(name)}`, min);
  }

  number(name: string, min: number, max: number): number | undefined {
    const text = this.text(name);
    if (text === undefined) return undefined;
    if (Number(text) >= min && Number(text) <= max) return Number(text);
    throw new UsageError(`${name} must be a number from ${min} to ${max}, not ${JSON.stringify(text)}`);
  }
}
