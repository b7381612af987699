/** Pick and highlight: the link between the cursor and a session's screen. */

import * as vscode from "vscode";
import { cursorOf } from "../convert";
import { debounce } from "../debounce";
import { askOne } from "../prompts";
import type { Picked } from "../protocol";
import { requireTrust } from "../running/runner";
import type { Server } from "../server/server";
import { asLabel, asNotice } from "../text";

export function highlightAtCursor(server: Server): vscode.Disposable {
  const highlight = debounce(150, async (editor: vscode.TextEditor) => {
    const cursor = cursorOf(editor);
    const session = server.sessionOf(cursor.uri);
    if (session?.headed && !session.running) await server.query("highlight", cursor);
  });
  return vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => highlight(textEditor));
}

export async function pickElement(server: Server): Promise<void> {
  requireTrust();
  const editor = vscode.window.activeTextEditor;
  if (!editor) throw new Error("put the cursor in a trail first.");
  const cursor = cursorOf(editor);
  const location = vscode.ProgressLocation.Notification;
  const isHeaded = server.sessionOf(cursor.uri)?.headed;
  const title = isHeaded ? "Click an element in the browser…" : "Reading the screen…";
  let picked: Picked = await vscode.window.withProgress(
    { location, title, cancellable: true },
    (_, token) =>
      server.call("pickElement", cursor, token).catch((problem) => {
        throw token.isCancellationRequested ? new vscode.CancellationError() : problem;
      }),
  );
  if (picked.status === "choose") {
    const items = (picked.choices ?? []).map(({ id, label, detail }) => ({
      id,
      label: asLabel(label),
      detail: asLabel(detail),
    }));
    const { id } = await askOne(items, "Pick an element");
    picked = await server.call("pickElement", { ...cursor, choice: id });
  }
  if (picked.status === "unavailable") {
    void vscode.window.showWarningMessage(asNotice(picked.message));
  }
}
