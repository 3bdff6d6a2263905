/** Starts `esoc lsp`, and starts it again when a setting changes. */
import { type ExtensionContext, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate({ subscriptions }: ExtensionContext): Promise<void> {
  const fileEvents = workspace.createFileSystemWatcher("**/*.eso");
  const start = async (): Promise<void> => {
    await deactivate();
    const settings = workspace.getConfiguration("eso");
    const [command, target] = [settings.get("command", "esoc"), settings.get<string>("target", "none")];
    const args = target === "none" ? ["lsp"] : ["lsp", "--target", target];
    // On Windows npm installs a batch file, which only a shell can run.
    const shell = process.platform === "win32";
    const server = { command: shell ? `"${command}"` : command, args, options: { shell } };
    client = new LanguageClient("eso", "Eso", server, {
      documentSelector: [{ language: "eso" }],
      synchronize: { fileEvents },
    });
    await client.start();
  };
  subscriptions.push(
    fileEvents,
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("eso") && start()),
  );
  await start();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}
