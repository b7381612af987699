/** What a trail needs from the user. Each thing is asked for once, until its session is reset. */

import { askText } from "../prompts";
import type { Inputs, Trail } from "../protocol";
import type { Secrets } from "./secrets";
import { askValue } from "./values";

export class TrailInputs {
  private readonly answers = new Map<string, Map<string, unknown>>();

  constructor(private readonly secrets: Secrets) {}

  async gather(uri: string, trail: Trail): Promise<Inputs> {
    const answers = this.answers.get(uri) ?? new Map<string, unknown>();
    this.answers.set(uri, answers);
    const once = async <T>(key: string, ask: () => Promise<T>): Promise<T> => {
      if (!answers.has(key)) answers.set(key, await ask());
      return answers.get(key) as T;
    };
    const owner = trail.title ?? "this trail";
    const secret = (name: string) => this.secrets.get(uri, trail.target ?? "default", name);
    const inputs: Required<Inputs> = { args: {}, memory: {}, secrets: {} };
    for (const arg of trail.args.filter(({ required }) => required)) {
      inputs.args[arg.name] = await (arg.secret
        ? secret(arg.name)
        : once(`args.${arg.name}: ${arg.type}`, () => askValue(arg, owner)));
    }
    for (const { key, secret: isSecret } of trail.memory.filter(({ source }) => !source)) {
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

function askMemory(key: string, owner: string): Promise<string> {
  return askText({
    title: `“${key}” for ${owner}`,
    prompt: "The trail reads this from memory, and no step sets it. Leave it empty to go without.",
  });
}
