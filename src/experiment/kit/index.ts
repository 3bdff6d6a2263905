/** Writes the workspace that an agent gets in one condition of the helper-library experiment. */
import packageJson from "../../../package.json" with { type: "json" };
import { chooseBackend } from "../../api/build.ts";
import { UsageError } from "../../support/errors.ts";
import { sha256 } from "../../support/files/hash.ts";
import { kitContents } from "./contents.ts";
import { type KitOptions, type KitSettings, settle } from "./settings.ts";
import { type Files, writeNew } from "./write-new.ts";

export interface KitManifest extends Omit<KitSettings, "task" | "interpreter"> {
  /** Of this format. */
  readonly version: 1;
  readonly esoc: string;
  /** The SHA-256 of each other file, in hexadecimal. */
  readonly files: Readonly<Record<string, string>>;
}

export const MANIFEST = "manifest.json";

/**
 * Makes the folder if it is missing. A file that is already right is left alone, so an interrupted call can
 * be repeated. If any other is in the way, throws `UsageError` and writes nothing.
 */
export async function writeKit(folder: string, options: KitOptions): Promise<KitManifest> {
  if (typeof folder !== "string" || folder === "") throw new UsageError("a kit needs a folder to go in");
  const { files, manifest } = await assembleKit(options);
  writeNew(folder, files);
  return manifest;
}

/** A kit's files and manifest. In a session it has `./harness`, to which its tools report each run. Throws `UsageError`. */
export async function assembleKit(
  options: KitOptions,
  inSession = false,
): Promise<{ files: Files; manifest: KitManifest }> {
  const settings = settle(options);
  const { target, dialect, condition, parts, host } = settings;
  if (condition === "library" || condition === "compiler") await chooseBackend({ target, dialect });
  const contents = await kitContents(settings, inSession);
  const manifest: KitManifest = {
    version: 1,
    esoc: packageJson.version,
    target,
    dialect,
    condition,
    parts,
    ...(host && { host }),
    files: Object.fromEntries(Object.entries(contents).map(([name, text]) => [name, sha256(text)])),
  };
  return { files: { ...contents, [MANIFEST]: `${JSON.stringify(manifest, null, 2)}\n` }, manifest };
}
