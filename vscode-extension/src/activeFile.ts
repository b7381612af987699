/** The Trailblaze file that the user is at, which the Toolbox and the status bar follow. */

import * as vscode from "vscode";
import { debounce } from "./debounce";
import type { Toolbox, Trail } from "./protocol";
import { isServed, type Server } from "./server/server";

export interface KnownFile {
  uri: string;
  toolbox: Toolbox;
  trail: Trail | undefined;
}

export class ActiveFile {
  /** It stays while the user looks at something else, such as the log. */
  current: KnownFile | undefined;

  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly listeners: vscode.Disposable;
  private asked = 0;
  /** Unlike `current`, it outlasts a restart of the server. */
  private lastUri: string | undefined;

  constructor(private readonly server: Server) {
    const refresh = () => void this.refresh();
    const refreshSoon = debounce(300, refresh);
    this.listeners = vscode.Disposable.from(
      server.onDidChangeState(refresh),
      vscode.window.onDidChangeActiveTextEditor(refresh),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (isServed(document)) refreshSoon();
      }),
    );
  }

  /** A file or folder in the workspace that a command is meant for. */
  place(): string {
    const uri = this.current?.uri ?? vscode.workspace.workspaceFolders?.[0]?.uri.toString();
    if (!uri) throw new Error("open a folder or a trail first.");
    return uri;
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private async refresh(): Promise<void> {
    const turn = ++this.asked;
    const document = vscode.window.activeTextEditor?.document;
    const active = document && isServed(document) ? document.uri.toString() : undefined;
    const found = (await this.describe(active)) ?? (await this.describe(this.lastUri));
    if (turn !== this.asked || JSON.stringify(found) === JSON.stringify(this.current)) return;
    this.current = found;
    this.lastUri = found?.uri ?? this.lastUri;
    this.changed.fire();
  }

  private async describe(uri: string | undefined): Promise<KnownFile | undefined> {
    const toolbox = uri && (await this.server.query("toolbox", { uri }));
    return toolbox ? { uri, toolbox, trail: await this.server.trail(uri) } : undefined;
  }
}
