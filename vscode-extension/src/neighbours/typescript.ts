/** Shares a script with VS Code's TypeScript service. */

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient";
import type { Server } from "../server/server";

interface TypeScriptExtension {
  getAPI(version: 0): { configurePlugin(name: string, config: object): void };
}

/** Tells typescript-plugin/ whether the server is there to complete tools. */
export function informPlugin(server: Server): vscode.Disposable {
  return server.onDidChangeState(async () => {
    const id = "vscode.typescript-language-features";
    const typescript = await vscode.extensions.getExtension<TypeScriptExtension>(id)?.activate();
    const config = { isServerRunning: server.state === "running" };
    typescript?.getAPI(0).configurePlugin("trailblaze-typescript-plugin", config);
  });
}

/** TypeScript's outline of a script has its tools already. */
export const oneOutline: Middleware = {
  provideDocumentSymbols: (document, token, next) =>
    document.languageId === "yaml" ? next(document, token) : null,
};
