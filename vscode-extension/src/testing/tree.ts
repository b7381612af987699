/** Keeps the Testing view's folders, trails and steps as the server describes them. */

import * as path from "node:path";
import * as vscode from "vscode";
import { normalised, toRange } from "../convert";
import { debounce } from "../debounce";
import type { Step } from "../protocol";
import { isServed, type Server } from "../server/server";
import { asLabel } from "../text";

/** Every item has it, beside a tag for each device of its trail. */
export const RUNNABLE = new vscode.TestTag("runnable");

export class TrailTree {
  /** By URI, which is also a trail's id. A step's id is its number. */
  readonly trails = new Map<string, vscode.TestItem>();

  private readonly devicesFound = new vscode.EventEmitter<string[]>();
  readonly onDidFindDevices = this.devicesFound.event;
  private readonly listeners: vscode.Disposable;
  /** The files to describe again, and whether to ask for the list of trails first. */
  private readonly stale = new Set<string>();
  private isListStale = true;
  private syncing = Promise.resolve();

  constructor(
    private readonly controller: vscode.TestController,
    private readonly server: Server,
  ) {
    const syncSoon = debounce(300, () => this.sync());
    const changed = (uri: vscode.Uri) => {
      if (!this.trails.has(uri.toString())) return;
      this.stale.add(uri.toString());
      syncSoon();
    };
    const relist = () => {
      this.isListStale = true;
      syncSoon();
    };
    // Only the folder is reported when one is moved or removed.
    const cameOrWent = (uri: vscode.Uri) => {
      if ([".yaml", ""].includes(path.extname(uri.path))) relist();
      changed(uri);
    };
    const reload = () => {
      this.isListStale = true;
      for (const uri of this.trails.keys()) this.stale.add(uri);
      return this.sync();
    };
    controller.refreshHandler = reload;
    const watcher = vscode.workspace.createFileSystemWatcher("**");
    this.listeners = vscode.Disposable.from(
      watcher,
      watcher.onDidCreate(cameOrWent),
      watcher.onDidDelete(cameOrWent),
      watcher.onDidChange(changed),
      vscode.workspace.onDidChangeTextDocument(({ document }) => changed(document.uri)),
      vscode.workspace.onDidOpenTextDocument(({ uri }) => cameOrWent(uri)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => cameOrWent(uri)),
      vscode.workspace.onDidChangeWorkspaceFolders(relist),
      server.onDidChangeState(reload),
    );
  }

  /** Resolves once the tree has caught up with every edit so far. */
  sync(): Promise<void> {
    this.syncing = this.syncing.then(() => this.catchUp());
    return this.syncing;
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private async catchUp(): Promise<void> {
    if (this.server.state !== "running") return;
    if (this.isListStale) await this.list();
    for (const uri of this.stale) {
      this.stale.delete(uri);
      await this.describe(uri);
    }
  }

  private async list(): Promise<void> {
    this.isListStale = false;
    const listed = (await this.server.query("listTrails", {})) ?? [];
    // An open trail may be outside the window's folders.
    const open = vscode.workspace.textDocuments.filter(
      (d) => d.languageId === "yaml" && isServed(d),
    );
    const uris = new Set([...listed, ...open].map(({ uri }) => normalised(uri.toString())));
    for (const uri of this.trails.keys()) if (!uris.has(uri)) this.remove(uri);
    for (const uri of uris) if (!this.trails.has(uri)) this.stale.add(uri);
  }

  private async describe(uri: string): Promise<void> {
    const trail = await this.server.trail(uri);
    if (!trail) return this.remove(uri);
    const file = vscode.Uri.parse(uri);
    const name = path.basename(file.fsPath);
    const item = this.trails.get(uri) ?? this.child(this.folderOf(file).children, uri, file);
    this.trails.set(uri, item);
    item.label = asLabel(String(trail.title ?? name));
    item.description = trail.title ? name : undefined;
    item.sortText = name;
    item.range = new vscode.Range(0, 0, 0, 0);
    item.tags = tagsOf(trail.devices);
    item.children.replace(trail.steps.map((step) => this.stepItem(item, step)));
    if (item.parent) item.parent.tags = folderTags(item.parent);
    this.devicesFound.fire(trail.devices);
  }

  private stepItem(trail: vscode.TestItem, { step, title, range, devices }: Step): vscode.TestItem {
    const item = this.child(trail.children, String(step), trail.uri);
    item.label = asLabel(`${step ? `${step}.` : "Trailhead:"} ${title}`);
    item.description = devices.length ? undefined : "no recording";
    item.sortText = String(step).padStart(6, "0");
    item.range = toRange(range);
    item.tags = trail.tags;
    return item;
  }

  private folderOf(file: vscode.Uri): vscode.TestItem {
    const folder = vscode.Uri.joinPath(file, "..");
    const item = this.child(this.controller.items, folder.toString());
    const inWorkspace = vscode.workspace.asRelativePath(folder);
    item.label = asLabel(path.isAbsolute(inWorkspace) ? path.basename(inWorkspace) : inWorkspace);
    return item;
  }

  private child(parent: vscode.TestItemCollection, id: string, uri?: vscode.Uri): vscode.TestItem {
    const item = parent.get(id) ?? this.controller.createTestItem(id, "", uri);
    parent.add(item);
    return item;
  }

  private remove(uri: string): void {
    const folder = this.trails.get(uri)?.parent;
    this.trails.delete(uri);
    folder?.children.delete(uri);
    if (folder?.children.size === 0) this.controller.items.delete(folder.id);
  }
}

export function deviceTag(device: string): vscode.TestTag {
  return new vscode.TestTag(`device:${device}`);
}

export function childrenOf(collection: vscode.TestItemCollection): vscode.TestItem[] {
  return [...collection].map(([, item]) => item);
}

function tagsOf(devices: string[]): vscode.TestTag[] {
  return [RUNNABLE, ...devices.map(deviceTag)];
}

function folderTags(folder: vscode.TestItem): vscode.TestTag[] {
  const tags = childrenOf(folder.children).flatMap((trail) => trail.tags);
  return [...new Map(tags.map((tag) => [tag.id, tag])).values()];
}
