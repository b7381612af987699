/** The Testing view's run profiles, and the runs that they and the editor's actions start. */

import * as vscode from "vscode";
import type { RunOptions, TrailRun } from "../protocol";
import { type Runner, requireTrust } from "../running/runner";
import { isServed, type Server } from "../server/server";
import { showProblem } from "../text";
import { type Job, plan } from "./plan";
import { Report } from "./report";
import { deviceTag, RUNNABLE, TrailTree } from "./tree";

export class Testing {
  private readonly controller = vscode.tests.createTestController("trailblaze", "Trailblaze");
  private readonly tree: TrailTree;
  private readonly devices = new Set<string>();
  private readonly defaultProfile: vscode.TestRunProfile;

  constructor(
    private readonly server: Server,
    private readonly runner: Runner,
  ) {
    this.tree = new TrailTree(this.controller, server);
    this.defaultProfile = this.addProfile();
    this.tree.onDidFindDevices((devices) => {
      for (const device of devices.filter((each) => !this.devices.has(each))) {
        this.devices.add(device);
        this.addProfile(device);
      }
    });
  }

  /** For a code lens or a code action, whose results belong in the Testing view too. */
  async runCommand(command: TrailRun, options: RunOptions): Promise<void> {
    await this.tree.sync();
    const trail = this.tree.trails.get(options.uri);
    if (!trail) throw new Error("this file is not among the workspace's trails.");
    const item = (command === "runStep" && trail.children.get(String(options.step))) || trail;
    const request = new vscode.TestRunRequest([item], [], this.defaultProfile, false, false);
    await this.run(request, [{ command, options, item }]);
  }

  dispose(): void {
    this.tree.dispose();
    this.controller.dispose();
  }

  private addProfile(device?: string): vscode.TestRunProfile {
    const start = async (request: vscode.TestRunRequest, token: vscode.CancellationToken) => {
      await this.tree.sync();
      if (request.continuous) this.watch(request, device, token);
      else await this.run(request, plan(this.tree, request, device));
    };
    return this.controller.createRunProfile(
      device ? `Run on ${device}` : "Run",
      vscode.TestRunProfileKind.Run,
      (request, token) => start(request, token).catch(showProblem),
      !device,
      device ? deviceTag(device) : RUNNABLE,
      true,
    );
  }

  /** Saving a trail reruns that trail; saving a script or a manifest reruns all that are watched. */
  private watch(
    request: vscode.TestRunRequest,
    device: string | undefined,
    token: vscode.CancellationToken,
  ): void {
    requireTrust();
    let latest: vscode.CancellationTokenSource | undefined;
    const rerun = async (uri: string) => {
      await this.tree.sync();
      const isShared = !this.tree.trails.has(uri) && (await this.server.query("toolbox", { uri }));
      const jobs = plan(this.tree, request, device).filter(
        (j) => isShared || j.options.uri === uri,
      );
      if (!jobs.length) return;
      latest?.cancel();
      latest = new vscode.CancellationTokenSource();
      const items = jobs.map(({ item }) => item);
      await this.run(new vscode.TestRunRequest(items, [], request.profile, true), jobs, latest);
    };
    const listener = vscode.workspace.onDidSaveTextDocument((document) => {
      if (isServed(document)) rerun(document.uri.toString()).catch(showProblem);
    });
    token.onCancellationRequested(() => {
      listener.dispose();
      latest?.cancel();
    });
  }

  private async run(
    request: vscode.TestRunRequest,
    jobs: Job[],
    source = new vscode.CancellationTokenSource(),
  ): Promise<void> {
    requireTrust();
    const run = this.controller.createTestRun(request);
    run.token.onCancellationRequested(() => source.cancel());
    // A step is no use after an earlier one of its trail did not pass.
    const halted = new Set<string>();
    for (const { item, command } of jobs) {
      run.enqueued(item);
      if (command === "runTrail") for (const [, step] of item.children) run.enqueued(step);
    }
    for (const job of jobs) {
      if (source.token.isCancellationRequested || halted.has(job.options.uri)) continue;
      const report = new Report(run, job);
      const follow = report.follow.bind(report);
      try {
        const result = await this.runner.runTrail(job.command, job.options, follow, source.token);
        report.end(result);
        if (result.status !== "passed") halted.add(job.options.uri);
      } catch (problem) {
        report.abort(problem);
        halted.add(job.options.uri);
      }
    }
    run.end();
  }
}
