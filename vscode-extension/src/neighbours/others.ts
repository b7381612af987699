/** Asks VS Code what the other extensions answer at a place. */

import * as vscode from "vscode";

/** VS Code has no way to leave a provider out, so ours is asked again and has to stay silent. */
export class OtherProviders<T> {
  private readonly awaited = new Set<string>();

  constructor(private readonly command: string) {}

  /** True once for each `ask`, for the request that it causes. */
  isEcho(document: vscode.TextDocument, position: vscode.Position): boolean {
    return this.awaited.delete(placeOf(document, position));
  }

  async ask(document: vscode.TextDocument, position: vscode.Position): Promise<T> {
    const place = placeOf(document, position);
    this.awaited.add(place);
    try {
      return await vscode.commands.executeCommand<T>(this.command, document.uri, position);
    } finally {
      this.awaited.delete(place);
    }
  }
}

function placeOf(document: vscode.TextDocument, { line, character }: vscode.Position): string {
  return `${document.uri}:${line}:${character}`;
}
