/** Keeps text from pages, programs and users from being read as VS Code's markup. */

import * as vscode from "vscode";

/** `MarkdownString.appendText` would stop the text from wrapping, and leave bare links live. */
export function asMarkdown(text: string): string {
  return text.replace(/[!-/:-@[-`{-~]/g, "\\$&").replace(/\n */g, "  \n");
}

/** In a label, `$(name)` is an icon. */
export function asLabel(text: string): string {
  return text.replace(/\s+/g, " ").replaceAll("$(", "\\$(");
}

/** In a notification or a prompt, `[text](command:…)` is a button. */
export function asNotice(text: string): string {
  return text.replaceAll("](", "] (");
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function messageOf(problem: unknown): string {
  return problem instanceof Error ? problem.message : String(problem);
}

/** Closing a prompt cancels what asked, which is nothing to report. */
export function showProblem(problem: unknown): void {
  if (problem instanceof vscode.CancellationError) return;
  void vscode.window.showErrorMessage(asNotice(`Trailblaze: ${messageOf(problem)}`));
}
