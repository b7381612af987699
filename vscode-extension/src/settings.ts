/** The extension's settings. package.json describes them and holds their defaults. */

import * as vscode from "vscode";

interface Settings {
  serverPath: string;
  pythonPath: string;
  validate: "type" | "save";
  fixOnSave: boolean;
  showBrowser: boolean;
}

const SECTION = "trailblaze";

export function setting<K extends keyof Settings>(name: K, scope?: vscode.Uri): Settings[K] {
  return vscode.workspace.getConfiguration(SECTION, scope).get(name) as Settings[K];
}

export function onDidChange(names: (keyof Settings)[], act: () => void): vscode.Disposable {
  return vscode.workspace.onDidChangeConfiguration((event) => {
    if (names.some((name) => event.affectsConfiguration(`${SECTION}.${name}`))) act();
  });
}

/** Writes to the workspace's settings only if they hold it already, as they are often shared. */
export async function setShowBrowser(shown: boolean): Promise<void> {
  const settings = vscode.workspace.getConfiguration(SECTION);
  const isGlobal = settings.inspect("showBrowser")?.workspaceValue === undefined;
  await settings.update("showBrowser", shown, isGlobal);
}
