/** Between LSP's values and VS Code's. Both count UTF-16 units. */

import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient";
import type { Cursor } from "./protocol";

export function toRange({ start, end }: lsp.Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

export function cursorOf({ document, selection }: vscode.TextEditor): Cursor {
  const { line, character } = selection.active;
  return { uri: document.uri.toString(), position: { line, character } };
}

/** The server may escape a URI differently, and URIs are compared as text. */
export function normalised(uri: string): string {
  return vscode.Uri.parse(uri).toString();
}
