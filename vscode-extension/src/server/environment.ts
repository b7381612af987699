/**
 * The private Python environment that holds the server from the extension's own wheel.
 *
 * Each install has a folder of its own and is marked complete last, so an interrupted one is never
 * used, and two windows may install at once.
 */

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import * as fs from "node:fs/promises";
import * as path from "node:path";
import * as vscode from "vscode";
import { messageOf } from "../text";
import { run } from "./programs";
import { findPython } from "./python";

const COMPLETE = "complete";
const PYTHON = process.platform === "win32" ? "Scripts/python.exe" : "bin/python";
const DAY = 24 * 60 * 60 * 1000;

/** Gives the environment's Python, after installing it if need be. */
export async function privatePython(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
): Promise<string> {
  const wheel = await bundledWheel(context);
  const digest = createHash("sha256").update(await fs.readFile(wheel));
  const storage = context.globalStorageUri.fsPath;
  const prefix = path.join(storage, `${digest.digest("hex").slice(0, 8)}-`);
  await fs.mkdir(storage, { recursive: true });
  const folders = (await fs.readdir(storage)).map((name) => path.join(storage, name));
  const isUsable = (folder: string) =>
    folder.startsWith(prefix) && [COMPLETE, PYTHON].every((f) => existsSync(path.join(folder, f)));
  const folder = folders.find(isUsable) ?? (await install(wheel, prefix, log));
  for (const other of folders.filter((each) => !isUsable(each))) {
    removeIfOld(other).catch((problem) => log.warn(messageOf(problem)));
  }
  return path.join(folder, PYTHON);
}

async function bundledWheel(context: vscode.ExtensionContext): Promise<string> {
  const folder = context.asAbsolutePath("dist");
  const name = (await fs.readdir(folder)).find((each) => each.endsWith(".whl"));
  if (!name) throw new Error("this build of the extension has no server; use `make vsix`.");
  return path.join(folder, name);
}

async function install(wheel: string, prefix: string, log: vscode.LogOutputChannel) {
  const python = await findPython();
  const folder = await fs.mkdtemp(prefix);
  const pip = ["-m", "pip", "install", "--no-input", "--disable-pip-version-check"];
  const stages: [string, string, string[]][] = [
    ["creating a Python environment", python, ["-m", "venv", folder]],
    ["installing its packages", path.join(folder, PYTHON), [...pip, `${wheel}[web]`]],
  ];
  const location = vscode.ProgressLocation.Notification;
  const options = { location, title: "Setting up Trailblaze", cancellable: true };
  await vscode.window.withProgress(options, async (progress, token) => {
    const abort = new AbortController();
    token.onCancellationRequested(() => abort.abort());
    for (const [stage, program, args] of stages) {
      progress.report({ message: `${stage}…` });
      const running = run(program, ["-I", ...args], abort.signal);
      let last = "";
      for (const stream of [running.child.stdout, running.child.stderr]) {
        stream?.on("data", (text: string) => {
          last = text.trim() || last;
          log.info(text.trimEnd());
        });
      }
      await running.catch(async (problem) => {
        await fs.rm(folder, { recursive: true, force: true, maxRetries: 5 });
        if (token.isCancellationRequested) throw new vscode.CancellationError();
        throw new Error(`set-up failed while ${stage}: ${last.slice(-400) || messageOf(problem)}`);
      });
    }
  });
  await fs.writeFile(path.join(folder, COMPLETE), "");
  return folder;
}

/** A newer one may be another window's install in progress. */
async function removeIfOld(folder: string): Promise<void> {
  if ((await fs.stat(folder)).mtimeMs < Date.now() - DAY) await fs.rm(folder, { recursive: true });
}
