/** The commands that add to a workspace or check it. */

import * as vscode from "vscode";
import { askOne, askText } from "../prompts";
import { asLabel, counted } from "../text";
import { askTarget } from "./session";
import type { CommandTable, Parts } from "./table";

export function workspaceCommands({ server, active }: Parts): CommandTable {
  // The Explorer passes the folder that was clicked.
  const placeOf = (clicked: unknown) =>
    clicked instanceof vscode.Uri ? clicked.toString() : active.place();
  return {
    async newTrail(clicked: unknown) {
      const uri = placeOf(clicked);
      const target = await askTarget(server, uri, active.current?.toolbox.trailmap);
      const name = await askText({ title: "Name of the new trail", placeHolder: "checkout" });
      await open(await server.call("newTrail", { uri, name, target }));
    },

    async newTool(clicked: unknown) {
      const uri = placeOf(clicked);
      const trailmaps = await server.call("listTrailmaps", { uri });
      const [first] = trailmaps;
      if (!first) {
        throw new Error("a tool needs a trailmap. Add trails/config/trailmaps/NAME/trailmap.yaml.");
      }
      const items = trailmaps.map(({ id }) => ({ id, label: asLabel(id) }));
      const { id: trailmap } =
        trailmaps.length > 1 ? await askOne(items, "Which trailmap gets the tool?") : first;
      const value = `${trailmap.replace(/\W/g, "_")}_`;
      const valueSelection: [number, number] = [value.length, value.length];
      const name = await askText({ title: "Name of the new tool", value, valueSelection });
      await open(await server.call("newTool", { uri, name, trailmap }));
    },

    async checkWorkspace() {
      const options = { location: vscode.ProgressLocation.Window, title: "Checking trails" };
      const { files, errors, warnings } = await vscode.window.withProgress(options, () =>
        server.call("checkWorkspace", {}),
      );
      const found = `${counted(errors, "error")}, ${counted(warnings, "warning")}`;
      void vscode.window.showInformationMessage(`Checked ${counted(files, "file")}: ${found}.`);
      if (errors || warnings)
        await vscode.commands.executeCommand("workbench.action.problems.focus");
    },

    writeTypings: () => server.call("writeTypings", {}),
  };
}

async function open({ uri }: { uri: string }): Promise<void> {
  // `showTextDocument` would keep the document open for minutes after its tab is closed.
  await vscode.commands.executeCommand("vscode.open", vscode.Uri.parse(uri));
}
