/** Wires the parts together. All knowledge of Trailblaze is in the server. */

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient";
import { ActiveFile } from "./activeFile";
import { highlightAtCursor, pickElement } from "./commands/screen";
import { sessionCommands } from "./commands/session";
import { type CommandTable, type Parts, register } from "./commands/table";
import { workspaceCommands } from "./commands/workspace";
import { fixOnSave } from "./fixOnSave";
import { uniqueCompletions } from "./neighbours/completion";
import { UniqueDiagnostics } from "./neighbours/diagnostics";
import { uniqueHovers } from "./neighbours/hover";
import { informPlugin, oneOutline } from "./neighbours/typescript";
import { offerTypings } from "./neighbours/typings";
import { whenPresent } from "./presence";
import { type Tool, TRAIL_RUNS } from "./protocol";
import { RunDecorations } from "./running/decorations";
import { Runner } from "./running/runner";
import { Secrets } from "./running/secrets";
import { Server } from "./server/server";
import * as settings from "./settings";
import { Testing } from "./testing/controller";
import { showProblem } from "./text";
import { StatusItem } from "./views/status";
import { ToolboxView } from "./views/toolbox";

let started: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = new Server(context);
  const secrets = new Secrets(context.secrets);
  const runner = new Runner(server, secrets);
  const active = new ActiveFile(server);
  const status = new StatusItem(server, active, runner);
  const toolbox = new ToolboxView(active);
  const diagnostics = new UniqueDiagnostics();
  const parts = { server, active, runner, status, toolbox };
  const restart = () => server.state !== "idle" && void server.restart(false);
  started = server;

  // A test controller would put the Testing view in a window that has no trails.
  const firstStart = server.onDidChangeState(() => {
    firstStart.dispose();
    const testing = new Testing(server, runner);
    context.subscriptions.push(testing);
    Object.assign(
      server.middleware,
      uniqueCompletions(),
      uniqueHovers(),
      oneOutline,
      diagnostics.middleware,
      serverCommands(parts, testing),
    );
    setContext("present", true);
  });

  context.subscriptions.push(
    active,
    status,
    toolbox,
    diagnostics,
    new RunDecorations(server),
    fixOnSave(server),
    offerTypings(context.workspaceState),
    informPlugin(server),
    highlightAtCursor(server),
    server.onDidChangeState(() => server.state !== "running" && diagnostics.forget()),
    active.onDidChange(() => setContext("inTrail", active.current?.trail !== undefined)),
    settings.onDidChange(["serverPath", "pythonPath", "validate"], restart),
    settings.onDidChange(["showBrowser"], () => void runner.closeUnwantedBrowsers()),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    ...register({
      ...sessionCommands(parts),
      ...workspaceCommands(parts),
      ...toolCommands(parts),
      pickElement: () => pickElement(server),
      forgetSecrets: () => secrets.forget(),
      restartServer: () => server.restart(true),
      showLog: () => server.log.show(),
    }),
    whenPresent(() => server.start()),
  );
}

export async function deactivate(): Promise<void> {
  await started?.stop();
}

/** Code lenses and code actions carry the server's commands, and these need the user's input. */
function serverCommands({ server, runner }: Parts, testing: Testing): Middleware {
  return {
    executeCommand(command, args, next) {
      const run = TRAIL_RUNS.find((name) => command === `trailblaze.${name}`);
      if (run) return testing.runCommand(run, args[0]).catch(showProblem);
      if (command === "trailblaze.runTool") return runner.runTool(args[0]).catch(showProblem);
      if (command === "trailblaze.pickElement") return pickElement(server).catch(showProblem);
      return next(command, args);
    },
  };
}

function toolCommands({ active, runner, toolbox }: Parts): CommandTable {
  return {
    searchTools: () => toolbox.search(),
    async runTool(clicked: Tool | undefined) {
      const { name } = clicked ?? (await toolbox.choose("Run which tool?"));
      const uri = active.place();
      await runner.runTool({ uri, name, trail: active.current?.trail && uri });
    },
  };
}

function setContext(name: string, value: boolean): void {
  void vscode.commands.executeCommand("setContext", `trailblaze.${name}`, value);
}
