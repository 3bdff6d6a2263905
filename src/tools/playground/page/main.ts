/** The page: the workbench, and the ways in and out of it. */
import "./styles/page.css";
import "./styles/code.css";
import "./styles/machines.css";
import { messageOf } from "../../../support/errors.ts";
import type { Catalog } from "../catalog.ts";
import { byId, onPress } from "./dom.ts";
import { copy, copyProgram, download, openFile } from "./files.ts";
import { fragmentOf, settingsIn } from "./link.ts";
import { notify } from "./notice.ts";
import type { Settings } from "./settings.ts";
import { setUpTheme } from "./theme.ts";
import { Workbench } from "./workbench.ts";

/** scripts/playground.ts fills it in. */
declare const CATALOG: Catalog;

const SAVE_MILLISECONDS = 400;

const catalog = CATALOG;
const workbench = new Workbench(catalog, saveSoon);
const complain = (thrown: unknown): void => notify(messageOf(thrown), "error");
let saving: ReturnType<typeof setTimeout> | undefined;

/** The address always holds the work, so that a reload loses nothing. */
async function save(settings: Settings): Promise<void> {
  const fragment = await fragmentOf(settings);
  if (settings === workbench.settings) history.replaceState(null, "", fragment);
}

function saveSoon(settings: Settings): void {
  clearTimeout(saving);
  saving = setTimeout(() => save(settings).catch(complain), SAVE_MILLISECONDS);
}

async function followAddress(): Promise<void> {
  notify("");
  const linked = location.hash ? await settingsIn(location.hash).catch(complain) : undefined;
  const [{ source, input }] = catalog.examples;
  if (linked || !workbench.settings.source) workbench.change(linked ?? { source, input });
  clearTimeout(saving);
}

function open(file: File | undefined): void {
  if (!file) return;
  notify("");
  openFile(file).then((opened) => workbench.change(opened), complain);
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
  save(workbench.settings).then(
    () => copy(location.href, "Copied a link to this program.", "The link is in the address bar."),
    complain,
  ),
);
setUpTheme();
void followAddress();
