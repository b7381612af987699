/** Looks up the programs that a setting or PATH names. */

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import which from "which";
import { setting } from "../settings";

/** Away from the workspace, whose files a program might otherwise load. */
export function run(program: string, args: string[], signal = AbortSignal.timeout(30_000)) {
  return promisify(execFile)(program, args, { cwd: homedir(), signal });
}

export async function onPath(name: string): Promise<string | null> {
  const found = await which(name, { nothrow: true });
  return found && path.resolve(found);
}

/** In Restricted Mode VS Code hides a workspace's own value of these settings. */
export async function configuredProgram(name: "serverPath" | "pythonPath"): Promise<string | null> {
  let program = setting(name).replace(/^~(?=[/\\])/, homedir);
  if (!program) return null;
  if (/[/\\]/.test(program) && !path.isAbsolute(program)) {
    // Even in the user's settings, a relative path names a file of the workspace.
    if (!vscode.workspace.isTrusted) return null;
    const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
    program = path.resolve(folder, program);
  }
  const found = await onPath(program);
  if (!found) throw new Error(`trailblaze.${name} names ${program}, which is not a program.`);
  return found;
}
