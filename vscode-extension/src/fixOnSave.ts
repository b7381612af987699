/** Applies the server's safe fixes to a file as it is saved. */

import * as vscode from "vscode";
import { CodeAction, CodeActionRequest, Range } from "vscode-languageclient";
import { isServed, type Server } from "./server/server";
import { setting } from "./settings";

export function fixOnSave(server: Server): vscode.Disposable {
  return vscode.workspace.onWillSaveTextDocument(({ document, reason, waitUntil }) => {
    // A timed save comes in the middle of a word, which would be "corrected".
    if (reason === vscode.TextDocumentSaveReason.AfterDelay) return;
    if (server.state === "running" && isServed(document) && setting("fixOnSave", document.uri)) {
      waitUntil(safeFixes(server, document));
    }
  });
}

async function safeFixes(server: Server, document: vscode.TextDocument) {
  const client = await server.connected();
  const actions = await client.sendRequest(CodeActionRequest.type, {
    textDocument: { uri: document.uri.toString() },
    range: Range.create(0, 0, 0, 0),
    context: { diagnostics: [], only: ["source.fixAll.trailblaze"] },
  });
  const edit = actions?.find(CodeAction.is)?.edit;
  return edit ? (await client.protocol2CodeConverter.asWorkspaceEdit(edit)).get(document.uri) : [];
}
