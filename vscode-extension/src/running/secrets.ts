/** Asks for secrets in a password box, and keeps them in SecretStorage and nowhere else. */

import * as vscode from "vscode";
import { askText } from "../prompts";
import { asLabel, asNotice } from "../text";

export class Secrets {
  constructor(private readonly storage: vscode.SecretStorage) {}

  /** `owner` is the target, trail or tool that needs it. An empty answer is not kept. */
  async get(uri: string, owner: string, name: string): Promise<string> {
    const file = vscode.Uri.parse(uri);
    const folder = vscode.workspace.getWorkspaceFolder(file)?.uri ?? file;
    const key = `${name} for ${owner} in ${folder.fsPath}`;
    const known = (await this.read())[key];
    if (known !== undefined) return known;
    const value = await askText({
      title: `Secret “${name}” for ${owner}`,
      prompt: asNotice("Kept in VS Code's secret storage until “Trailblaze: Forget Secrets”."),
      password: true,
    });
    if (value) await this.write({ ...(await this.read()), [key]: value });
    return value;
  }

  async forget(): Promise<void> {
    const items = Object.keys(await this.read()).map((key) => ({ key, label: asLabel(key) }));
    if (!items.length) {
      void vscode.window.showInformationMessage("Trailblaze has no stored secrets.");
      return;
    }
    const options = { title: "Forget which secrets?", canPickMany: true } as const;
    const chosen = await vscode.window.showQuickPick(items, options);
    const kept = await this.read();
    for (const { key } of chosen ?? []) delete kept[key];
    await this.write(kept);
  }

  /** All are in one entry, since SecretStorage cannot list its keys before VS Code 1.105. */
  private async read(): Promise<Record<string, string>> {
    return JSON.parse((await this.storage.get("secrets")) ?? "{}");
  }

  private async write(secrets: Record<string, string>): Promise<void> {
    await this.storage.store("secrets", JSON.stringify(secrets));
  }
}
