/** The page: the workbench, and the ways in and out of it. */
import "./styles/page.css";
import "./styles/code.css";
import "./styles/machines.css";
import type { Example } from "../catalog.ts";
import { Address } from "./address.ts";
import { byId, onPress } from "./dom.ts";
import { copy, copyProgram, download, openFile } from "./files.ts";
import { readingAs } from "./guess-language.ts";
import { complain, notify } from "./notice.ts";
import { setUpTheme } from "./theme.ts";
import { Workbench } from "./workbench.ts";

/** scripts/playground.ts fills it in. */
declare const CATALOG: readonly Example[];

const examples = CATALOG;
const address = new Address();
const workbench = new Workbench(examples, (settings) => address.saveSoon(settings));

async function followAddress(): Promise<void> {
  notify("");
  const { settings, isDraft } = (await address.read().catch(complain)) ?? {};
  const [{ source, input }] = examples;
  if (settings || !workbench.settings.source) workbench.replace(settings ?? { source, input });
  if (!isDraft) address.markSaved();
}

function open(file: File | undefined): void {
  if (!file) return;
  notify("");
  openFile(file).then(
    (opened) => workbench.replace({ ...opened, ...readingAs(opened, workbench.settings) }),
    complain,
  );
}

function onKey(event: KeyboardEvent): void {
  if (!(event.ctrlKey || event.metaKey) || (event.key !== "Enter" && event.key !== ".")) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.key === "Enter") workbench.run();
  else workbench.stop();
}

const picker = byId<HTMLInputElement>("file");
picker.onchange = () => {
  open(picker.files?.[0]);
  picker.value = "";
};
for (const type of ["dragover", "drop"] as const) {
  const takeFile = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    open(event.dataTransfer.files[0]);
  };
  addEventListener(type, takeFile, { capture: true });
}
addEventListener("keydown", onKey, { capture: true });
addEventListener("hashchange", followAddress);

onPress("open", () => picker.click());
onPress("run", () => workbench.run());
onPress("stop", () => workbench.stop());
onPress("copy", () => workbench.product && copyProgram(workbench.product));
onPress("download", () => {
  if (workbench.product) download(workbench.product, byId<HTMLSelectElement>("examples").value || "main");
});
onPress("share", () =>
  address
    .save(workbench.settings)
    .then(
      () => copy(location.href, "Copied a link to this program.", "The link is in the address bar."),
      complain,
    ),
);
setUpTheme();
void followAddress();
