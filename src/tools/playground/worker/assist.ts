/** Answers the editor, with the language server's own parts. */
import { formatSource } from "../../../../frontend/pretty/index.ts";
import { fix as fixSource } from "../../../api/fix.ts";
import { Analysis } from "../../language/analysis.ts";
import { complete as completeAt } from "../../language/complete.ts";
import { hover as hoverAt } from "../../language/describe.ts";
import type { Tasks } from "../protocol.ts";

const path = "main.eso";

let latest: Analysis | undefined;

function analysisOf(text: string): Analysis {
  if (latest?.source.text !== text) latest = new Analysis({ path, text });
  return latest;
}

export const hover: Tasks["hover"] = async ({ source, offset }) => hoverAt(analysisOf(source), path, offset);

export const complete: Tasks["complete"] = async ({ source, offset }) =>
  completeAt(analysisOf(source), path, offset);

export const format: Tasks["format"] = async (text) => formatSource({ path, text }).text;

export const fix: Tasks["fix"] = async (source) => (await fixSource(source)).text;
