/** Starts runs, with the user's inputs, device and browser setting. Every run starts here. */

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { RunEvent, RunOptions, RunResult, TrailRun } from "../protocol";
import type { Server } from "../server/server";
import { setting } from "../settings";
import type { Secrets } from "./secrets";
import { ToolInputs } from "./toolInputs";
import { TrailInputs } from "./trailInputs";

export class Runner {
  /** The device that the user chose for a file, by URI. Without one the server decides or asks. */
  readonly devices = new Map<string, string>();

  private readonly trailInputs: TrailInputs;
  private readonly toolInputs: ToolInputs;

  constructor(
    private readonly server: Server,
    secrets: Secrets,
  ) {
    this.trailInputs = new TrailInputs(secrets);
    this.toolInputs = new ToolInputs(secrets);
  }

  async runTrail(
    command: TrailRun,
    options: RunOptions,
    onEvent: (event: RunEvent) => void,
    token: vscode.CancellationToken,
  ): Promise<RunResult> {
    const trail = await this.server.call("describe", options);
    const inputs =
      trail?.kind === "trail" ? await this.trailInputs.gather(trail, command, options) : {};
    if (token.isCancellationRequested) throw new vscode.CancellationError();
    const id = randomUUID();
    const listener = this.server.onRunEvent((event) => event.id === id && onEvent(event));
    try {
      const all = { ...this.withChoices(options), ...inputs, id, quiet: true };
      return await this.server.call(command, all, token);
    } finally {
      listener.dispose();
    }
  }

  async runTool(options: RunOptions): Promise<void> {
    requireTrust();
    const toolbox = await this.server.call("toolbox", options);
    const tool = toolbox?.tools.find(({ name }) => name === options.name);
    const args = options.args ?? (tool && (await this.toolInputs.gather(options.uri, tool)));
    this.server.log.show(true);
    await this.server.call("runTool", { ...this.withChoices(options), args });
  }

  /** With no URI, every session. */
  async reset(uri: string | undefined): Promise<void> {
    this.trailInputs.forget(uri);
    await this.server.call("resetSession", { uri });
  }

  async closeUnwantedBrowsers(): Promise<void> {
    if (setting("showBrowser")) return;
    for (const { uri, headed } of this.server.sessions) {
      if (headed) await this.server.query("resetSession", { uri });
    }
  }

  private withChoices(options: RunOptions): RunOptions {
    const device = options.device ?? this.devices.get(options.trail ?? options.uri);
    // Not `false`, which would close a browser that a code action has shown.
    return { headed: setting("showBrowser") || undefined, ...options, device };
  }
}

/** The server would refuse too, but only after the user had been asked for secrets. */
export function requireTrust(): void {
  if (vscode.workspace.isTrusted) return;
  const message = "Trailblaze runs nothing in Restricted Mode. Trust this folder to run it.";
  void vscode.window.showWarningMessage(message, "Manage Trust").then((chosen) => {
    if (chosen) void vscode.commands.executeCommand("workbench.trust.manage");
  });
  throw new vscode.CancellationError();
}
