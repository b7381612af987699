/** Registers the commands that package.json contributes. */

import * as vscode from "vscode";
import type { ActiveFile } from "../activeFile";
import type { Runner } from "../running/runner";
import type { Server } from "../server/server";
import { showProblem } from "../text";
import type { StatusItem } from "../views/status";
import type { ToolboxView } from "../views/toolbox";

export interface Parts {
  server: Server;
  active: ActiveFile;
  runner: Runner;
  status: StatusItem;
  toolbox: ToolboxView;
}

/** By name after `trailblaze-lsp.`. The prefix `trailblaze.` is the server's. */
export type CommandTable = Record<string, (argument: never) => unknown>;

export function register(table: CommandTable): vscode.Disposable[] {
  return Object.entries(table).map(([name, act]) =>
    vscode.commands.registerCommand(`trailblaze-lsp.${name}`, async (argument: never) => {
      try {
        await act(argument);
      } catch (problem) {
        showProblem(problem);
      }
    }),
  );
}
