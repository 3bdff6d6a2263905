/** Problems with their tests, in the shape of EsoLang-Bench's own file or of its Hugging Face copy. */
import { UsageError } from "../support/errors.ts";
import { parseJsonValues } from "../support/json.ts";

export interface Problem {
  readonly id: string;
  readonly title?: string;
  readonly description?: string;
  readonly difficulty?: string;
  readonly cases: readonly { readonly input: string; readonly output: string }[];
}

const CASE_LISTS = ["input_output_examples", "test_cases"];
/** The benchmark's own loader takes these where the usual keys are missing or empty. */
const [OTHER_CASES, OTHER_PROBLEMS] = ["tests", "items"];

/** Reads JSON or JSON Lines. Throws `UsageError`, which names the problem and the field. */
export function parseDataset(text: string, path = "dataset"): Problem[] {
  const problems = new Map<string, Problem>();
  for (const { value, place } of parseJsonValues(text, path)) {
    for (const row of rowsOf(value, place)) {
      const problem = problemOf(row, place, problems.size + 1);
      const key = problem.id.toLowerCase();
      if (problems.has(key)) throw new UsageError(`${place}: two problems have the id "${problem.id}"`);
      problems.set(key, problem);
    }
  }
  if (problems.size === 0) throw new UsageError(`${path} has no problems`);
  return [...problems.values()];
}

function rowsOf(value: unknown, place: string): unknown[] {
  if (Array.isArray(value)) return value;
  const fields = fieldsOf(value, `${place}: the dataset`);
  if (fields.has("id") || CASE_LISTS.some((name) => fields.has(name))) return [value];
  const problems = fields.get(keysIn(fields, ["problems"], OTHER_PROBLEMS)[0]);
  if (!Array.isArray(problems)) throw wrongField(`${place}: the dataset`, "problems", problems, "a list");
  return problems;
}

function problemOf(row: unknown, place: string, number: number): Problem {
  const unnamed = `${place}: problem number ${number}`;
  const fields = fieldsOf(row, unnamed);
  const id = textField(fields, "id", unnamed).trim();
  if (id === "") throw new UsageError(`${unnamed}: "id" is empty`);
  const where = `${place}: problem ${id}`;
  const optional = (name: string): Record<string, string> =>
    fields.has(name) ? { [name]: textField(fields, name, where) } : {};
  const cases = casesOf(fields, where);
  return { id, ...optional("title"), ...optional("description"), ...optional("difficulty"), cases };
}

function casesOf(fields: Fields, where: string): Problem["cases"] {
  const lists = keysIn(fields, CASE_LISTS, OTHER_CASES).map((name) => {
    const list = unpacked(fields.get(name), `${where}: ${name}`);
    if (!Array.isArray(list)) throw wrongField(where, name, list, "a list");
    return list.map((item, index) => {
      const at = `${where}: ${name}[${index}]`;
      const test = fieldsOf(item, at);
      return { input: textField(test, "input", at), output: textField(test, "output", at) };
    });
  });
  const [first = [], second = []] = lists;
  const known = new Set(first.map((test) => JSON.stringify(test)));
  const cases = [...first, ...second.filter((test) => !known.has(JSON.stringify(test)))];
  if (cases.length === 0) throw new UsageError(`${where} has no tests under "${CASE_LISTS.join('" or "')}"`);
  return cases;
}

function keysIn(fields: Fields, usual: readonly string[], other: string): string[] {
  const present = usual.filter((name) => fields.has(name));
  const isEmpty = (name: string): boolean => (fields.get(name) as unknown[]).length === 0;
  return fields.has(other) && present.every(isEmpty) ? [other] : present;
}

/** Tools that export tables write a list of records as JSON text, or as one list for each field. */
function unpacked(value: unknown, where: string): unknown {
  if (typeof value === "string" && value.trimStart().startsWith("["))
    return parseJsonValues(value, where)[0].value;
  const { input, output } = value as Record<string, unknown>;
  if (!Array.isArray(input) || !Array.isArray(output)) return value;
  const length = Math.max(input.length, output.length);
  return Array.from({ length }, (_, index) => ({ input: input[index], output: output[index] }));
}

type Fields = ReadonlyMap<string, unknown>;

/** By name in lower case, without those that are null. */
function fieldsOf(value: unknown, what: string): Fields {
  if (kindOf(value) !== "an object")
    throw new UsageError(`${what} should be an object, but is ${kindOf(value)}`);
  const entries = Object.entries(value as object).filter(([, field]) => field !== null);
  return new Map(entries.map(([name, field]) => [name.trim().toLowerCase(), field]));
}

/** A whole number stands for its digits. Any other may have lost its spelling. */
function textField(fields: Fields, name: string, where: string): string {
  const value = fields.get(name);
  if (typeof value === "string" || Number.isSafeInteger(value)) return `${value}`;
  throw wrongField(where, name, value, "a string");
}

function wrongField(where: string, name: string, value: unknown, wanted: string): UsageError {
  if (value === undefined) return new UsageError(`${where} has no "${name}"`);
  return new UsageError(`${where}: "${name}" should be ${wanted}, but is ${kindOf(value)}`);
}

function kindOf(value: unknown): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "a list";
  return typeof value === "object" ? "an object" : `a ${typeof value}`;
}
