/** Pick and highlight: the link between the cursor and a session's screen. */

import * as vscode from "vscode";
import { cursorOf } from "../convert";
import { debounce } from "../debounce";
import { askOne } from "../prompts";
import type { Cursor, Picked } from "../protocol";
import { requireTrust } from "../running/runner";
import { isServed, type Server } from "../server/server";
import { asLabel, asNotice } from "../text";

export function highlightAtCursor(server: Server): vscode.Disposable {
  const highlight = debounce(150, async (editor: vscode.TextEditor) => {
    const cursor = cursorOf(editor);
    if (isServed(editor.document) && mayShowBrowser(server, cursor.uri)) {
      await server.query("highlight", cursor);
    }
  });
  return vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => highlight(textEditor));
}

export async function pickElement(server: Server): Promise<void> {
  requireTrust();
  const editor = vscode.window.activeTextEditor;
  if (!editor) throw new Error("put the cursor in a trail or a tool first.");
  await pickAt(server, cursorOf(editor));
}

/** A script or a waypoint borrows a trail's session, which the server chooses. */
function mayShowBrowser(server: Server, uri: string): boolean {
  const own = server.sessionOf(uri);
  return (own?.hasScreen ? [own] : server.sessions).some((each) => each.headed && !each.running);
}

async function pickAt(server: Server, cursor: Cursor): Promise<void> {
  const location = vscode.ProgressLocation.Notification;
  const isHeaded = mayShowBrowser(server, cursor.uri);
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
  if (picked.status === "unavailable") await explain(server, cursor, picked.message);
}

async function explain(server: Server, cursor: Cursor, reason: string): Promise<void> {
  const session = server.sessionOf(cursor.uri);
  const devices = session ? [session.device] : (await server.trail(cursor.uri))?.devices;
  const device = session?.headed ? undefined : devices?.find((each) => each?.startsWith("web"));
  const actions = device ? ["Run to Here in a Visible Browser"] : [];
  if (!(await vscode.window.showWarningMessage(asNotice(reason), ...actions))) return;
  await vscode.commands.executeCommand("trailblaze.runToStep", { ...cursor, device, headed: true });
  if (server.sessionOf(cursor.uri)?.headed) await pickAt(server, cursor);
}
