/** Chooses the server to start, and tells the user when there is none. */

import { homedir } from "node:os";
import * as vscode from "vscode";
import type { Executable } from "vscode-languageclient/node";
import { asNotice, messageOf } from "../text";
import { privatePython } from "./environment";
import { configuredProgram, onPath } from "./programs";
import { NoPythonError } from "./python";

const TOLD_OF_PYTHON = "toldOfMissingPython";
const DOWNLOADS = "https://www.python.org/downloads/";

export async function findServer(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
): Promise<Executable> {
  const options = { cwd: homedir() };
  const command = (await configuredProgram("serverPath")) ?? (await onPath("trailblaze-lsp"));
  if (command) return { command, args: ["serve"], options };
  const python = await privatePython(context, log);
  return { command: python, args: ["-I", "-m", "trailblaze_lsp", "serve"], options };
}

/** A missing Python is told of once, and after that only when the user asks for the server. */
export async function explainFailure(
  problem: unknown,
  memory: vscode.Memento,
  wasAsked: boolean,
): Promise<void> {
  if (problem instanceof vscode.CancellationError) return;
  let message = asNotice(`Trailblaze: ${messageOf(problem)}`);
  if (problem instanceof NoPythonError) {
    if (memory.get(TOLD_OF_PYTHON) && !wasAsked) return;
    await memory.update(TOLD_OF_PYTHON, true);
    message += ` [Install Python](${DOWNLOADS}), or set trailblaze.pythonPath.`;
  }
  const actions = [
    { title: "Try Again", command: "trailblaze-lsp.restartServer" },
    { title: "Show Log", command: "trailblaze-lsp.showLog" },
  ];
  const chosen = await vscode.window.showErrorMessage(message, ...actions);
  if (chosen) await vscode.commands.executeCommand(chosen.command);
}
