/** Whether this window has anything to do with Trailblaze. Until it does, nothing starts. */

import * as vscode from "vscode";

const FILES = "**/{*.trail,trail,blaze,trailblaze,trailmap,*.waypoint,trailblaze-lsp}.yaml";

export function whenPresent(start: () => void): vscode.Disposable {
  const look = (document: vscode.TextDocument) => {
    if (vscode.languages.match({ scheme: "file", pattern: FILES }, document)) start();
  };
  const search = async () => {
    if ((await vscode.workspace.findFiles(FILES, "**/node_modules", 1)).length) start();
  };
  vscode.workspace.textDocuments.forEach(look);
  void search();
  return vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(look),
    vscode.workspace.onDidChangeWorkspaceFolders(search),
  );
}
