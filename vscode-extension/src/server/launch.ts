/** Chooses the server to start, and tells the user when there is none. */

import { homedir } from "node:os";
import * as vscode from "vscode";
import type { Executable } from "vscode-languageclient/node";
import { asNotice, messageOf } from "../text";
import { privatePython } from "./environment";
import { configuredProgram, onPath, run } from "./programs";
import { NoPythonError } from "./python";

const TOLD_OF_PYTHON = "toldOfMissingPython";
const DOWNLOADS = "https://www.python.org/downloads/";

export async function findServer(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
): Promise<Executable> {
  const found = (await configuredProgram("serverPath")) ?? (await onPath("trailblaze-lsp"));
  const command = found ?? (await privatePython(context, log));
  // With `-I`, Python imports nothing from the working folder or PYTHONPATH.
  const args = found ? [] : ["-I", "-m", "trailblaze_lsp"];
  // The client would answer a broken program with five retries and as many obscure messages.
  const { stdout } = await run(command, [...args, "--version"]).catch((problem) => {
    log.error(messageOf(problem));
    const reason = problem.stderr?.trim().split("\n").at(-1) || `it ended with ${problem.code}`;
    throw new Error(`${command} does not start: ${reason}`);
  });
  log.info(`Starting ${command}: ${stdout.trim()}`);
  return { command, args: [...args, "serve"], options: { cwd: homedir() } };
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
