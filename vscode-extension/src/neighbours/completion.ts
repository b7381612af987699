/** Leaves out the completion items that TypeScript or a YAML extension offers too. */

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient";

const { EnumMember, Snippet, Text } = vscode.CompletionItemKind;
// VS Code cannot ask every provider but ours, so this trigger character tells ours to stay silent.
const ECHO = "\0";

export function uniqueCompletions(): Middleware {
  return {
    async provideCompletionItem(document, position, context, token, next) {
      if (context.triggerCharacter === ECHO) return null;
      const answer = await next(document, position, context, token);
      const ours = Array.isArray(answer) ? new vscode.CompletionList(answer) : answer;
      if (!ours?.items.length || token.isCancellationRequested) return ours;
      const theirs = await othersAt(document, position);
      // TypeScript marks an optional property with a question mark.
      const taken = new Set(theirs.map((item) => labelOf(item).replace(/\?$/, "")));
      ours.items = ours.items.filter((item) => !taken.has(spelling(item)));
      return ours;
    },
  };
}

async function othersAt({ uri }: vscode.TextDocument, position: vscode.Position) {
  const command = "vscode.executeCompletionItemProvider";
  const list: vscode.CompletionList = await vscode.commands.executeCommand(
    command,
    uri,
    position,
    ECHO,
  );
  return list.items.filter(isRival);
}

/** The file's own words are offered only when nothing else is, and a snippet is another thing. */
function isRival(item: vscode.CompletionItem): boolean {
  return item.kind !== Snippet && (item.kind !== Text || item.sortText !== undefined);
}

/** The others label a value as it is written, with its quotes. */
function spelling(item: vscode.CompletionItem): string {
  const { kind, insertText } = item;
  return kind === EnumMember && typeof insertText === "string" ? insertText : labelOf(item);
}

function labelOf({ label }: vscode.CompletionItem): string {
  return typeof label === "string" ? label : label.label;
}
