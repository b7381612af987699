/** Shows one job's progress and verdict in a test run. */

import * as vscode from "vscode";
import { toRange } from "../convert";
import type { CallEnded, Outcome, RunEvent, RunResult } from "../protocol";
import { asMarkdown, messageOf } from "../text";
import type { Job } from "./plan";

const MARKS = { passed: "✓", failed: "✗", unsupported: "!", cancelled: "–", skipped: "–" };

export class Report {
  private readonly trail: vscode.TestItem;
  /** Steps that did not pass. Only the end of the run brings the reason. */
  private readonly unsettled = new Map<vscode.TestItem, Outcome>();

  constructor(
    private readonly run: vscode.TestRun,
    private readonly job: Job,
  ) {
    const { item } = job;
    this.trail = item.id === job.options.uri ? item : (item.parent ?? item);
  }

  follow(event: RunEvent): void {
    const step = this.trail.children.get(String(event.step));
    // One call says nothing of its step, unless it fails.
    const judged = this.job.command === "runCall" ? undefined : step;
    if (event.kind === "runStarted") {
      this.print(this.trail.label);
      if (this.job.command === "runTrail") this.run.started(this.trail);
    } else if (event.kind === "stepStarted") {
      this.print(`  ${step?.label ?? event.title}`, step);
      if (judged) this.run.started(judged);
    } else if (event.kind === "stepEnded" && judged) {
      if (event.status === "passed") this.run.passed(judged, event.milliseconds);
      else this.unsettled.set(judged, event);
    } else if (event.kind === "callEnded") {
      this.print(callLine(event), step);
    } else if (event.kind === "log") {
      this.print(event.text.replace(/^/gm, "    | "), step);
    }
  }

  end(result: RunResult): void {
    const { status, message } = result;
    const culprit = this.trail.children.get(String(result.step)) ?? this.job.item;
    this.print(
      `${MARKS[status]} ${status}${message && status !== "passed" ? `: ${message}` : ""}\n`,
    );
    if (this.job.command === "runTrail" && (status === "passed" || culprit !== this.trail)) {
      this.settle(this.trail, result, []);
    }
    for (const [step, outcome] of this.unsettled) {
      if (step !== culprit) this.settle(step, outcome, []);
    }
    if (status !== "passed") {
      const outcome = { ...(this.unsettled.get(culprit) ?? result), status };
      this.settle(culprit, outcome, [failureOf(result, culprit)]);
    }
  }

  /** The run never started, or the server was lost. */
  abort(problem: unknown): void {
    if (problem instanceof vscode.CancellationError) this.run.skipped(this.job.item);
    else this.run.errored(this.job.item, new vscode.TestMessage(messageOf(problem)));
  }

  private settle(item: vscode.TestItem, outcome: Outcome, messages: vscode.TestMessage[]): void {
    const { status, milliseconds } = outcome;
    if (status === "passed") this.run.passed(item, milliseconds);
    else if (status === "failed") this.run.failed(item, messages, milliseconds);
    // Not "skipped", which would leave the folder green.
    else if (status === "unsupported") this.run.errored(item, messages, milliseconds);
    else this.run.skipped(item);
  }

  private print(text: string, step?: vscode.TestItem): void {
    this.run.appendOutput(`${text}\n`.replace(/\r?\n/g, "\r\n"), undefined, step ?? this.job.item);
  }
}

function callLine({ tool, depth, status, milliseconds, message, isCondition }: CallEnded): string {
  const mark = isCondition && status === "failed" ? "false" : MARKS[status];
  // The end of the run gives the whole reason for a failure.
  const said = status === "passed" && message.split("\n")[0];
  return `${"  ".repeat(depth + 2)}${mark} ${tool} (${milliseconds} ms)${said ? `: ${said}` : ""}`;
}

function failureOf(result: RunResult, item: vscode.TestItem): vscode.TestMessage {
  const prefix = result.status === "unsupported" ? "Could not run here: " : "";
  const text = new vscode.MarkdownString(asMarkdown(prefix + result.message));
  if (result.screenshot) {
    const image = vscode.Uri.file(result.screenshot);
    text.appendMarkdown(`\n\n[![](${image}|height=300)](${image} "Open the screenshot")`);
  }
  const message = new vscode.TestMessage(text);
  const range = result.range ? toRange(result.range) : item.range;
  if (item.uri && range) message.location = new vscode.Location(item.uri, range);
  return message;
}
