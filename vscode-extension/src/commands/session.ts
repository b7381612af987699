/** The commands behind the status bar item: target, device, browser and session. */

import * as vscode from "vscode";
import { askOne, askText } from "../prompts";
import type { Server } from "../server/server";
import { setShowBrowser, setting } from "../settings";
import { asLabel } from "../text";
import type { CommandTable, Parts } from "./table";

export function sessionCommands({ server, active, runner, status }: Parts): CommandTable {
  const activeTrail = () => {
    if (!active.current?.trail) throw new Error("open a trail first.");
    return { uri: active.current.uri, trail: active.current.trail };
  };
  return {
    async showMenu() {
      const trail = active.current?.trail;
      const session = active.current && server.sessionOf(active.current.uri);
      const isShown = setting("showBrowser");
      const entries: [unknown, string, string, (string | null)?][] = [
        [trail, "switchTarget", "$(target) Switch Target…", trail?.target],
        [trail, "switchDevice", "$(device-mobile) Switch Device…", session?.device],
        [!isShown, "showBrowser", "$(eye) Show Browser", "from the next run on"],
        [isShown, "hideBrowser", "$(eye-closed) Hide Browser", "ends its session"],
        [session?.running, "stop", "$(debug-stop) Stop Running"],
        [active.current, "resetSession", "$(discard) Reset Session", "browser, memory and args"],
        [trail, "forgetSecrets", "$(key) Forget Secrets…"],
        [true, "checkWorkspace", "$(checklist) Check Workspace"],
        [true, "showLog", "$(output) Show Log"],
      ];
      const items = entries
        .filter(([applies]) => applies)
        .map(([, name, label, about]) => ({ name, label, description: asLabel(about ?? "") }));
      const { name } = await askOne(items, "Trailblaze");
      await vscode.commands.executeCommand(`trailblaze-lsp.${name}`);
    },

    async switchTarget() {
      const { uri, trail } = activeTrail();
      const target = await askTarget(server, uri, trail.target);
      await server.call("setTarget", { uri, target });
    },

    async switchDevice() {
      const { uri, trail } = activeTrail();
      const automatic = { label: "Automatic", description: "ask only if there is a choice" };
      const other = { label: "Other…", description: "such as android/SERIAL" };
      const recorded = trail.devices.map((device) => ({ label: asLabel(device), device }));
      const chosen = await askOne([...recorded, automatic, other], "Run this trail on");
      const prompt = "A classifier, such as android-phone, or android/SERIAL for one phone.";
      const typed = chosen === other ? await askText({ title: "Device", prompt }) : "";
      const device = "device" in chosen ? chosen.device : typed.trim();
      if (device) runner.devices.set(uri, device);
      else runner.devices.delete(uri);
      status.update();
    },

    showBrowser: () => setShowBrowser(true),
    hideBrowser: () => setShowBrowser(false),
    stop: () => server.call("stop", {}),
    resetSession: () => runner.reset(active.current?.uri),
  };
}

/** The `current` one comes first. */
export async function askTarget(server: Server, uri: string, current?: string | null) {
  const items = (await server.call("listTargets", { uri }))
    .map(({ id, description }) => ({ id, label: asLabel(id), description: asLabel(description) }))
    .sort((a, b) => Number(b.id === current) - Number(a.id === current));
  return (await askOne(items, "Which target does the trail test?")).id;
}
