/** Highlights the running step and call, and writes each call's duration after it. */

import * as vscode from "vscode";
import { toRange } from "../convert";
import type { RunEvent } from "../protocol";
import type { Server } from "../server/server";

interface Marks {
  step: vscode.Range[];
  /** The calls that have started and not ended, outermost first. A script's own have no range. */
  calls: (vscode.Range | null)[];
  /** By line. */
  durations: Map<number, number>;
}

export class RunDecorations {
  private readonly marks = new Map<string, Marks>();
  private readonly step = highlight("editor.rangeHighlightBackground");
  private readonly call = highlight("editor.stackFrameHighlightBackground");
  private readonly duration = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    after: { color: new vscode.ThemeColor("editorCodeLens.foreground"), margin: "0 0 0 1em" },
  });
  private readonly disposables: vscode.Disposable;

  constructor(server: Server) {
    this.disposables = vscode.Disposable.from(
      this.step,
      this.call,
      this.duration,
      server.onRunEvent((event) => this.follow(event)),
      server.onDidChangeState(() => {
        this.marks.clear();
        this.draw();
      }),
      vscode.window.onDidChangeVisibleTextEditors(() => this.draw()),
      // Ranges are in the text that was run.
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length && this.marks.delete(document.uri.toString())) this.draw();
      }),
    );
  }

  dispose(): void {
    this.disposables.dispose();
  }

  private follow(event: RunEvent): void {
    if (event.kind === "runStarted") {
      this.marks.set(event.uri, { step: [], calls: [], durations: new Map() });
    }
    const marks = this.marks.get(event.uri);
    if (!marks || event.kind === "log") return;
    if (event.kind === "stepStarted") marks.step = [toRange(event.range)];
    if (event.kind === "stepEnded") marks.step = [];
    if (event.kind === "callStarted") marks.calls.push(event.range && toRange(event.range));
    if (event.kind === "callEnded") {
      const range = marks.calls.pop();
      if (range) marks.durations.set(range.start.line, event.milliseconds);
    }
    this.draw();
  }

  private draw(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const marks = this.marks.get(editor.document.uri.toString());
      const durations = [...(marks?.durations ?? [])].map(([line, milliseconds]) => ({
        range: new vscode.Range(line, 0, line, 0),
        renderOptions: { after: { contentText: `— ${milliseconds} ms` } },
      }));
      editor.setDecorations(this.step, marks?.step ?? []);
      editor.setDecorations(this.call, marks?.calls.filter((at) => at !== null).slice(-1) ?? []);
      editor.setDecorations(this.duration, durations);
    }
  }
}

function highlight(color: string): vscode.TextEditorDecorationType {
  const backgroundColor = new vscode.ThemeColor(color);
  return vscode.window.createTextEditorDecorationType({ isWholeLine: true, backgroundColor });
}
