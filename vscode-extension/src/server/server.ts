/** The connection to the language server, across its restarts. */

import * as vscode from "vscode";
import {
  ExecuteCommandRequest,
  LanguageClient,
  type Middleware,
  RevealOutputChannelOn,
  State,
} from "vscode-languageclient/node";
import type { Commands, RunEvent, Session, Trail } from "../protocol";
import { setting } from "../settings";
import { messageOf } from "../text";
import { explainFailure, findServer } from "./launch";

// Not all TypeScript: VS Code asks only one provider for a call hierarchy, and it would be ours.
const FILES = [
  { scheme: "file", language: "yaml" },
  { scheme: "file", language: "typescript", pattern: "**/trailmaps/**" },
  { scheme: "file", language: "javascript", pattern: "**/trailmaps/**" },
];

export class Server {
  readonly log = vscode.window.createOutputChannel("Trailblaze", { log: true });
  readonly middleware: Middleware = {};
  state: "idle" | "starting" | "running" | "stopped" = "idle";
  sessions: Session[] = [];

  private client: LanguageClient | undefined;
  private starting = Promise.resolve();
  private readonly stateChanged = new vscode.EventEmitter<void>();
  private readonly sessionsChanged = new vscode.EventEmitter<void>();
  private readonly runProgressed = new vscode.EventEmitter<RunEvent>();
  readonly onDidChangeState = this.stateChanged.event;
  readonly onDidChangeSessions = this.sessionsChanged.event;
  readonly onRunEvent = this.runProgressed.event;

  constructor(private readonly context: vscode.ExtensionContext) {}

  /** Does nothing after the first time. */
  start(): void {
    if (this.state === "idle") void this.restart(false);
  }

  restart(wasAsked: boolean): Promise<void> {
    this.enter("starting");
    this.starting = this.starting.then(async () => {
      try {
        await this.stop();
        await this.connect();
      } catch (problem) {
        this.log.error(messageOf(problem));
        this.enter("stopped");
        void explainFailure(problem, this.context.globalState, wasAsked);
      }
    });
    return this.starting;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // The client ends a server that does not answer, and then rejects.
    await client?.dispose().catch((problem) => this.log.warn(messageOf(problem)));
  }

  async connected(): Promise<LanguageClient> {
    this.start();
    await this.starting;
    if (this.client?.isRunning()) return this.client;
    throw new Error("the server is not running. Use “Trailblaze: Restart Server”.");
  }

  async call<K extends keyof Commands>(
    name: K,
    argument: Commands[K][0],
    token?: vscode.CancellationToken,
  ): Promise<Commands[K][1]> {
    const params = { command: `trailblaze.${name}`, arguments: [argument] };
    return (await this.connected()).sendRequest(ExecuteCommandRequest.type, params, token);
  }

  /** For what the user did not ask for: it starts no server, and only logs a failure. */
  async query<K extends keyof Commands>(
    name: K,
    argument: Commands[K][0],
  ): Promise<Commands[K][1] | null> {
    if (this.state !== "running") return null;
    return this.call(name, argument).catch((problem) => {
      this.log.debug(`${name}: ${messageOf(problem)}`);
      return null;
    });
  }

  async trail(uri: string): Promise<Trail | undefined> {
    const described = await this.query("describe", { uri });
    return described?.kind === "trail" ? described : undefined;
  }

  sessionOf(uri: string): Session | undefined {
    return this.sessions.find((session) => session.uri === uri);
  }

  private async connect(): Promise<void> {
    this.enter("starting");
    const executable = await findServer(this.context, this.log);
    const client = new LanguageClient("trailblaze", "Trailblaze", executable, {
      documentSelector: [...FILES, { language: "yaml", scheme: "untitled" }],
      initializationOptions: { trusted: vscode.workspace.isTrusted, validate: setting("validate") },
      middleware: this.middleware,
      outputChannel: this.log,
      // A verbose trace would write the secrets of a run to the log.
      traceOutputChannel: { ...this.log, trace: () => {} },
      revealOutputChannelOn: RevealOutputChannelOn.Never,
    });
    this.client = client;
    client.onNotification("trailblaze/run", (event: RunEvent) => this.runProgressed.fire(event));
    client.onNotification("trailblaze/sessions", ({ sessions }: { sessions: Session[] }) => {
      this.sessions = sessions;
      this.sessionsChanged.fire();
    });
    // The client starts the server again by itself after a crash.
    client.onDidChangeState(({ newState }) => {
      if (this.client !== client || newState === State.Starting) return;
      this.enter(newState === State.Running ? "running" : "stopped");
    });
    await client.start();
  }

  private enter(state: Server["state"]): void {
    this.state = state;
    this.sessions = [];
    this.stateChanged.fire();
  }
}

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(FILES, document) > 0;
}
