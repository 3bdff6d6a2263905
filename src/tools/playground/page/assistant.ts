/** Hover, completion, formatting and fixes for Eso. A worker answers, so that typing never waits. */
import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { isolateHistory } from "@codemirror/commands";
import type { Extension } from "@codemirror/state";
import { type EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
import type { Description } from "../../language/describe.ts";
import type { Tasks } from "../protocol.ts";
import { Background } from "./background.ts";
import { changesBetween } from "./changes.ts";
import { box, element } from "./dom.ts";
import { complain, notify } from "./notice.ts";

const background = new Background();
let queue: Promise<unknown> = Promise.resolve();

/** Each question waits its turn, and is dropped if by then it is about an old text. */
function ask<Task extends "hover" | "complete" | "format" | "fix">(
  task: Task,
  argument: Parameters<Tasks[Task]>[0],
  isCurrent: () => boolean,
): Promise<Awaited<ReturnType<Tasks[Task]>> | undefined> {
  const answer = queue
    .then(async () => (isCurrent() ? await background.call(task, argument) : undefined))
    .catch((thrown) => void complain(thrown));
  queue = answer;
  return answer as Promise<Awaited<ReturnType<Tasks[Task]>> | undefined>;
}

export async function rewrite(view: EditorView, task: "format" | "fix"): Promise<void> {
  const { doc } = view.state;
  const isCurrent = (): boolean => view.state.doc === doc;
  notify("");
  const source = doc.toString();
  const text = await ask(task, source, isCurrent);
  if (!isCurrent()) return;
  if (text === undefined) notify("The source has a syntax error, so it is left as it is.", "error");
  else view.dispatch({ changes: changesBetween(source, text), annotations: isolateHistory.of("full") });
}

async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  const { state, pos, explicit } = context;
  const word = context.matchBefore(/\b[A-Za-z_]\w*/);
  if (!explicit && (word?.text.length ?? 0) < 2 && !context.matchBefore(/(?:(?<!\.)\.|::)\w?/)) return null;
  const found = await ask("complete", { source: state.doc.toString(), offset: pos }, () => !context.aborted);
  const options = (found ?? []).map(({ name, signature, doc, isOwn }) => ({
    label: name,
    detail: signature.slice(signature.indexOf(name) + name.length).split("\n")[0],
    info: doc ? () => box("", ...prose(doc)) : undefined,
    boost: Number(isOwn),
  }));
  return { from: word?.from ?? pos, options, validFor: /^\w*$/ };
}

async function describe(view: EditorView, offset: number): Promise<Tooltip | null> {
  const { doc } = view.state;
  const found = await ask("hover", { source: doc.toString(), offset }, () => view.state.doc === doc);
  if (!found?.descriptions.length || view.state.doc !== doc) return null;
  const part = ({ signature, doc }: Description): HTMLElement[] => [
    element("pre", {}, signature),
    ...(doc ? [element("p", {}, ...prose(doc))] : []),
  ];
  const create = () => ({ dom: box("description", ...found.descriptions.flatMap(part)) });
  return { pos: found.start, end: found.end, above: true, create };
}

/** Of Markdown, only what stands in backticks is set apart. */
function prose(text: string): (Node | string)[] {
  return text.split(/`(.+?)`/).map((piece, index) => (index % 2 === 1 ? element("code", {}, piece) : piece));
}

export const assistant: Extension = [
  autocompletion({ override: [complete], icons: false, selectOnOpen: false }),
  hoverTooltip(describe, { hideOnChange: true }),
  keymap.of([{ key: "Shift-Alt-f", run: (view) => Boolean(rewrite(view, "format")) }]),
];
