/** Offers the typings as the fix for TypeScript's complaint that it cannot find the SDK. */

import * as vscode from "vscode";

const TITLE = "Write Trailblaze's TypeScript typings";
const MODULE_NOT_FOUND = 2307;

export function offerTypings(): vscode.Disposable {
  return vscode.languages.registerCodeActionsProvider("typescript", {
    provideCodeActions: (_document, _range, { diagnostics }) =>
      diagnostics
        .filter((d) => d.code === MODULE_NOT_FOUND && d.message.includes("@trailblaze/scripting"))
        .map((diagnostic) => ({
          title: TITLE,
          kind: vscode.CodeActionKind.QuickFix,
          diagnostics: [diagnostic],
          isPreferred: true,
          command: { title: TITLE, command: "trailblaze-lsp.writeTypings" },
        })),
  });
}
