/**
 * Hides a finding while TypeScript or a YAML extension reports the same fault. An extension cannot
 * hide another's. The finding's quick fixes stay, since the server offers them by line.
 */

import * as vscode from "vscode";
import type { HandleDiagnosticsSignature, Middleware } from "vscode-languageclient";

const { Error: ERROR, Warning: WARNING } = vscode.DiagnosticSeverity;
// TypeScript puts these beside our place: a wrong value at its key, a missing argument at the
// braces, and a comparison that cannot hold at its start.
const BESIDE = new Set<unknown>([2322, 2345, 2367, 2554, 2739, 2740, 2741, 2820]);

interface Published {
  all: vscode.Diagnostic[];
  shown?: vscode.Diagnostic[];
  show: HandleDiagnosticsSignature;
}

export class UniqueDiagnostics {
  private readonly published = new Map<string, Published>();
  private readonly listener = vscode.languages.onDidChangeDiagnostics(({ uris }) => {
    for (const uri of uris) this.update(uri);
  });

  readonly middleware: Middleware = {
    handleDiagnostics: (uri, all, show) => {
      this.published.set(uri.toString(), { all, show });
      this.update(uri);
      if (!all.length) this.published.delete(uri.toString());
    },
  };

  forget(): void {
    this.published.clear();
  }

  dispose(): void {
    this.listener.dispose();
  }

  private update(uri: vscode.Uri): void {
    const file = this.published.get(uri.toString());
    if (!file) return;
    const theirs = vscode.languages.getDiagnostics(uri).filter(isRival);
    const shown = file.all.filter((ours) => !theirs.some((other) => isSameFault(ours, other)));
    // Showing them is a change of diagnostics too, which brings us back here.
    if (file.shown?.length === shown.length && file.shown.every((d, i) => d === shown[i])) return;
    file.shown = shown;
    file.show(uri, shown);
  }
}

function isRival({ source = "", severity }: vscode.Diagnostic): boolean {
  return /^(ts$|yaml)/i.test(source) && severity === ERROR;
}

function isSameFault(ours: vscode.Diagnostic, theirs: vscode.Diagnostic): boolean {
  if (ours.severity > WARNING || String(ours.code).startsWith("run-")) return false;
  if (ours.range.start.line !== theirs.range.start.line) return false;
  const isBeside = theirs.source !== "ts" || BESIDE.has(theirs.code);
  return isBeside || ours.range.intersection(theirs.range) !== undefined;
}
