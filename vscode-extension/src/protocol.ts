/** The server's commands and notifications, as docs/run-commands.md and docs/editors.md give them. */

import type { Location, Position, Range } from "vscode-languageclient";

export type Status = "passed" | "failed" | "unsupported" | "cancelled" | "skipped";

export interface Arg {
  name: string;
  type: string;
  required: boolean;
  secret: boolean;
  description: string;
}

export interface Step {
  step: number;
  title: string;
  range: Range;
  devices: string[];
}

export interface Trail {
  kind: "trail";
  title: string | null;
  target: string | null;
  devices: string[];
  args: Arg[];
  memory: { key: string; source: string | null; secret: boolean; steps: number[] }[];
  steps: Step[];
}

export interface Tool {
  name: string;
  origin: "scripted" | "exported" | "framework";
  trailmap: string | null;
  description: string;
  signature: string;
  args: Arg[];
  location: Location | null;
}

export interface Toolbox {
  trailmap: string;
  tools: Tool[];
}

export interface Session {
  uri: string;
  running: boolean;
  device: string | null;
  hasScreen: boolean;
  headed: boolean;
}

export interface Inputs {
  args?: Record<string, unknown>;
  memory?: Record<string, string>;
  secrets?: Record<string, string>;
}

export interface RunOptions extends Inputs {
  uri: string;
  step?: number;
  position?: Position;
  name?: string;
  trail?: string;
  device?: string;
  headed?: boolean;
  id?: string;
  quiet?: boolean;
}

export interface Outcome {
  status: Status;
  range: Range | null;
  milliseconds: number;
}

export interface RunResult extends Outcome {
  message: string;
  step: number | null;
  screenshot: string | null;
  result: unknown;
}

export interface CallEnded extends Outcome {
  kind: "callEnded";
  tool: string;
  depth: number;
  message: string;
  isCondition: boolean;
}

export type RunEvent = { id: string; uri: string; step?: number | null } & (
  | { kind: "runStarted" | "teardownStarted" | "runEnded" }
  | { kind: "stepStarted"; title: string; range: Range }
  | { kind: "callStarted"; range: Range | null }
  | CallEnded
  | ({ kind: "stepEnded" } & Outcome)
  | { kind: "log"; text: string }
);

export interface Picked {
  status: "picked" | "cancelled" | "unavailable" | "choose";
  message: string;
  choices?: { id: string; label: string; detail: string }[];
}

export const TRAIL_RUNS = ["runStep", "runCall", "runToStep", "runFromStep", "runTrail"] as const;
export type TrailRun = (typeof TRAIL_RUNS)[number];

interface File {
  uri: string;
}

export interface Cursor extends File {
  position: Position;
}

/** Each command's name after `trailblaze.`, with its argument and its result. */
export interface Commands extends Record<TrailRun | "runTool", [RunOptions, RunResult]> {
  checkWorkspace: [object, { files: number; errors: number; warnings: number }];
  describe: [File, Trail | { kind: "script" } | null];
  highlight: [Cursor, unknown];
  listTargets: [File, { id: string; description: string }[]];
  listTrailmaps: [File, { id: string }[]];
  listTrails: [object, File[]];
  newTool: [File & { name: string; trailmap?: string }, File];
  newTrail: [File & { name: string; target?: string }, File];
  pickElement: [Cursor & { choice?: string }, Picked];
  resetSession: [Partial<File>, null];
  setTarget: [File & { target: string }, unknown];
  stop: [Partial<File>, null];
  toolbox: [File, Toolbox | null];
  writeTypings: [Partial<File>, unknown];
}
