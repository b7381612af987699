/** The status bar item: the active file's target, device and session, or the server's state. */

import * as vscode from "vscode";
import type { ActiveFile, KnownFile } from "../activeFile";
import type { Runner } from "../running/runner";
import type { Server } from "../server/server";
import { asLabel } from "../text";

export class StatusItem {
  private readonly item = vscode.window.createStatusBarItem(
    "status",
    vscode.StatusBarAlignment.Left,
  );

  constructor(
    private readonly server: Server,
    private readonly active: ActiveFile,
    private readonly runner: Runner,
  ) {
    this.item.name = "Trailblaze";
    for (const event of [server.onDidChangeState, server.onDidChangeSessions, active.onDidChange]) {
      event(() => this.update());
    }
  }

  update(): void {
    const { item, server } = this;
    const file = this.active.current;
    const isStopped = server.state === "stopped";
    item.command = isStopped ? "trailblaze-lsp.restartServer" : "trailblaze-lsp.showMenu";
    item.tooltip = isStopped
      ? "Start the Trailblaze server"
      : "Trailblaze: target, device and session";
    item.backgroundColor = isStopped
      ? new vscode.ThemeColor("statusBarItem.warningBackground")
      : undefined;
    if (isStopped) item.text = "$(warning) Trailblaze is not running";
    else if (server.state === "starting") item.text = "$(loading~spin) Trailblaze";
    else item.text = file ? this.summary(file) : "$(compass) Trailblaze";
    item.show();
  }

  dispose(): void {
    this.item.dispose();
  }

  private summary({ uri, trail, toolbox }: KnownFile): string {
    const session = this.server.sessionOf(uri);
    const choices = trail?.devices ?? [];
    const open = choices.length > 2 ? `${choices.length} devices` : choices.join(" or ");
    const device = this.runner.devices.get(uri) ?? session?.device ?? open;
    const idle = session
      ? "session open"
      : vscode.workspace.isTrusted
        ? "no session"
        : "restricted";
    const parts = [trail?.target ?? toolbox.trailmap, device, session?.running ? "running" : idle];
    const icon = session?.running ? "loading~spin" : "compass";
    return `$(${icon}) ${asLabel(parts.filter(Boolean).join(" · "))}`;
  }
}
