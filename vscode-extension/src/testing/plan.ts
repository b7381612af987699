/** Turns what was chosen in the Testing view into the server's run commands. */

import type * as vscode from "vscode";
import type { RunOptions, TrailRun } from "../protocol";
import { childrenOf, type TrailTree } from "./tree";

export interface Job {
  command: TrailRun;
  options: RunOptions;
  /** The trail or step that gets the verdict. */
  item: vscode.TestItem;
}

/** A trail runs whole, in a new session, unless only some of its steps were chosen. */
export function plan(tree: TrailTree, request: vscode.TestRunRequest, device?: string): Job[] {
  const { include, exclude = [], profile } = request;
  const fits = (item: vscode.TestItem) => item.tags.some(({ id }) => id === profile?.tag?.id);
  const isChosen = (item: vscode.TestItem) =>
    fits(item) && (!include || isAmong(item, include)) && !isAmong(item, exclude);
  return [...tree.trails].flatMap(([uri, trail]): Job[] => {
    const steps = childrenOf(trail.children).sort((a, b) => Number(a.id) - Number(b.id));
    if (isChosen(trail) && !steps.some((step) => isAmong(step, exclude))) {
      return [{ command: "runTrail", options: { uri, device }, item: trail }];
    }
    return steps.filter(isChosen).map((item) => ({
      command: "runStep",
      options: { uri, device, step: Number(item.id) },
      item,
    }));
  });
}

function isAmong(item: vscode.TestItem | undefined, chosen: readonly vscode.TestItem[]): boolean {
  return item !== undefined && (chosen.includes(item) || isAmong(item.parent, chosen));
}
