/** The Toolbox view: the active trailmap's tools, by origin. */

import * as vscode from "vscode";
import type { ActiveFile } from "../activeFile";
import { toRange } from "../convert";
import { askOne } from "../prompts";
import type { Tool } from "../protocol";
import { asLabel, asMarkdown } from "../text";

/** A group is its heading. */
type Node = string | Tool;

const ORIGINS = ["scripted", "exported", "framework"];

export class ToolboxView implements vscode.TreeDataProvider<Node> {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view: vscode.TreeView<Node>;
  private tools: Tool[] = [];

  constructor(active: ActiveFile) {
    this.view = vscode.window.createTreeView("trailblaze.toolbox", { treeDataProvider: this });
    active.onDidChange(() => {
      const toolbox = active.current?.toolbox;
      this.tools = ORIGINS.flatMap((o) => toolbox?.tools.filter((t) => t.origin === o) ?? []);
      this.view.description = toolbox?.trailmap;
      this.changed.fire();
    });
  }

  getChildren(node?: Node): Node[] {
    if (node === undefined) return [...new Set(this.tools.map(groupOf))];
    return this.tools.filter((tool) => groupOf(tool) === node);
  }

  getParent(node: Node): Node | undefined {
    return typeof node === "string" ? undefined : groupOf(node);
  }

  getTreeItem(node: Node): vscode.TreeItem {
    if (typeof node !== "string") return toolItem(node);
    const tools = this.tools.filter((tool) => groupOf(tool) === node);
    const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const isLong = tools[0]?.origin === "framework" && tools.length < this.tools.length;
    const collapsibleState = isLong ? Collapsed : Expanded;
    return { id: node, label: node, description: String(tools.length), collapsibleState };
  }

  async choose(title: string): Promise<Tool> {
    if (!this.tools.length) throw new Error("open a trail, a tool or a trailmap.yaml first.");
    const items = this.tools.map((tool) => ({
      tool,
      label: asLabel(tool.name),
      description: asLabel(groupOf(tool)),
      detail: asLabel(tool.description),
    }));
    return (await askOne(items, title)).tool;
  }

  async search(): Promise<void> {
    await this.view.reveal(await this.choose("Search tools by name or description"), {
      focus: true,
    });
  }

  dispose(): void {
    this.view.dispose();
  }
}

function groupOf({ origin, trailmap }: Tool): string {
  const headings = {
    scripted: "This trailmap",
    exported: `Exported by ${trailmap}`,
    framework: "Framework",
  };
  return headings[origin];
}

function toolItem({ name, origin, description, signature, args, location }: Tool): vscode.TreeItem {
  const tooltip = new vscode.MarkdownString().appendCodeblock(name + signature, "typescript");
  const documented = args.filter((arg) => arg.description);
  const lines = documented.map((arg) => `- ${asMarkdown(`${arg.name}: ${arg.description}`)}`);
  tooltip.appendMarkdown(`\n${asMarkdown(description)}\n\n${lines.join("\n")}`);
  const source = location && [
    vscode.Uri.parse(location.uri),
    { selection: toRange(location.range) },
  ];
  return {
    id: `tool:${name}`,
    label: name,
    description: description.split("\n")[0],
    tooltip,
    iconPath: new vscode.ThemeIcon(origin === "framework" ? "tools" : "symbol-function"),
    contextValue: "tool",
    command: source
      ? { title: "Go to Source", command: "vscode.open", arguments: source }
      : undefined,
  };
}
