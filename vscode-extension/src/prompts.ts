/** Prompts that throw a CancellationError when they are closed, so a flow reads straight down. */

import * as vscode from "vscode";

export function askText(options: vscode.InputBoxOptions): Promise<string> {
  return answered(vscode.window.showInputBox({ ignoreFocusOut: true, ...options }));
}

export function askOne<T extends vscode.QuickPickItem>(items: T[], title: string): Promise<T> {
  const options = { title, matchOnDescription: true, matchOnDetail: true };
  return answered(vscode.window.showQuickPick(items, options));
}

async function answered<T>(prompt: Thenable<T | undefined>): Promise<T> {
  const answer = await prompt;
  if (answer === undefined) throw new vscode.CancellationError();
  return answer;
}
