/** What a trail needs from the user. Each thing is asked for once, until its session is reset. */

import * as vscode from "vscode";
import { askText } from "../prompts";
import type { Inputs, RunOptions, Trail, TrailRun } from "../protocol";
import type { Secrets } from "./secrets";
import { askValue } from "./values";

export class TrailInputs {
  private readonly answers = new Map<string, Map<string, unknown>>();

  constructor(private readonly secrets: Secrets) {}

  async gather(trail: Trail, command: TrailRun, options: RunOptions): Promise<Inputs> {
    const { uri } = options;
    const answers = this.answers.get(uri) ?? new Map<string, unknown>();
    this.answers.set(uri, answers);
    const once = async <T>(key: string, ask: () => Promise<T>): Promise<T> => {
      if (!answers.has(key)) answers.set(key, await ask());
      return answers.get(key) as T;
    };
    const owner = trail.title ?? "this trail";
    const secret = (key: string) => this.secrets.get(uri, trail.target ?? "default", key);
    // An arg is its trail's own: another trail may sign in as someone else.
    const file = vscode.workspace.asRelativePath(vscode.Uri.parse(uri), false);
    const inputs: Required<Inputs> = { args: {}, memory: {}, secrets: {} };
    for (const arg of trail.args.filter(({ required }) => required)) {
      inputs.args[arg.name] = await (arg.secret
        ? this.secrets.get(uri, file, arg.name)
        : once(`args.${arg.name}: ${arg.type}`, () => askValue(arg, owner)));
    }
    const isRun = stepFilter(trail, command, options);
    const unset = trail.memory.filter(({ source, steps }) => !source && steps.some(isRun));
    for (const { key, secret: isSecret } of unset) {
      const value = await (isSecret ? secret(key) : once(key, () => askMemory(key, owner)));
      if (value) inputs[isSecret ? "secrets" : "memory"][key] = value;
    }
    return inputs;
  }

  /** With no URI, those of every trail. */
  forget(uri: string | undefined): void {
    if (uri) this.answers.delete(uri);
    else this.answers.clear();
  }
}

function stepFilter(trail: Trail, command: TrailRun, { step, position }: RunOptions) {
  const started = trail.steps.filter(({ range }) => range.start.line <= (position?.line ?? -1));
  const at = step ?? started.at(-1)?.step ?? -1;
  const first = command === "runTrail" || command === "runToStep" ? 0 : at;
  const last = command === "runTrail" || command === "runFromStep" ? Infinity : at;
  return (number: number) => first <= number && number <= last;
}

function askMemory(key: string, owner: string): Promise<string> {
  return askText({
    title: `“${key}” for ${owner}`,
    prompt: "The trail reads this from memory, and no step sets it. Leave it empty to go without.",
  });
}
