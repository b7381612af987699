/** Offers the typings when TypeScript cannot find the SDK: as a quick fix, and once unasked. */

import * as vscode from "vscode";

const WRITE = { title: "Write Trailblaze's typings", command: "trailblaze-lsp.writeTypings" };
const OFFERED = "offeredTypings";
const MODULE_NOT_FOUND = 2307;

export function offerTypings(memory: vscode.Memento): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.languages.registerCodeActionsProvider("typescript", {
      provideCodeActions: (_document, _range, { diagnostics }) =>
        diagnostics.filter(lacksSdk).map((diagnostic) => ({
          title: WRITE.title,
          kind: vscode.CodeActionKind.QuickFix,
          diagnostics: [diagnostic],
          isPreferred: true,
          command: WRITE,
        })),
    }),
    vscode.languages.onDidChangeDiagnostics(async ({ uris }) => {
      if (memory.get(OFFERED)) return;
      if (!uris.some((uri) => vscode.languages.getDiagnostics(uri).some(lacksSdk))) return;
      void memory.update(OFFERED, true);
      const message = "TypeScript marks this tool because it has no typings for Trailblaze.";
      if (await vscode.window.showInformationMessage(message, WRITE)) {
        await vscode.commands.executeCommand(WRITE.command);
      }
    }),
  );
}

function lacksSdk({ code, message }: vscode.Diagnostic): boolean {
  return code === MODULE_NOT_FOUND && message.includes("@trailblaze/scripting");
}
