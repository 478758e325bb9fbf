// Starts `gridrule lsp`, which does all the work.

import { commands, window, workspace, type ExtensionContext } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

async function start(): Promise<void> {
  const command = workspace.getConfiguration("gridrule").get("path", "gridrule");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "gridrule" }));
  const synchronize = { fileEvents: workspace.createFileSystemWatcher("**/*.rules") };
  client = new LanguageClient("gridrule", { command, args: ["lsp"] }, { documentSelector, synchronize });
  try {
    await client.start();
  } catch {
    const message = `I cannot start "${command} lsp". Install gridrule, or say where it is.`;
    if (await window.showErrorMessage(message, "Open the setting")) {
      await commands.executeCommand("workbench.action.openSettings", "gridrule.path");
    }
  }
}

export function activate(context: ExtensionContext): void {
  const watcher = workspace.onDidChangeConfiguration(async (change) => {
    if (!change.affectsConfiguration("gridrule.path")) return;
    await deactivate();
    await start();
  });
  context.subscriptions.push(watcher);
  void start();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}
