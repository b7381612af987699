/** Asks for a tool's required arguments, and then offers its optional ones. */

import { askOne } from "../prompts";
import type { Arg, Tool } from "../protocol";
import { asLabel } from "../text";
import type { Secrets } from "./secrets";
import { askValue } from "./values";

export class ToolInputs {
  private readonly last = new Map<string, unknown>();

  constructor(private readonly secrets: Secrets) {}

  async gather(uri: string, tool: Tool): Promise<Record<string, unknown>> {
    const values = new Map<string, unknown>();
    const optional = tool.args.filter(({ required }) => !required);
    for (const arg of tool.args.filter(({ required }) => required)) {
      values.set(arg.name, await this.ask(uri, tool, arg));
    }
    while (optional.length) {
      const run = { label: "$(play) Run", arg: undefined };
      const items = optional.map((arg) => ({
        arg,
        label: asLabel(arg.name),
        description: asLabel(values.has(arg.name) ? shown(arg, values.get(arg.name)) : arg.type),
        detail: asLabel(arg.description),
      }));
      const { arg } = await askOne([run, ...items], `Run ${tool.name}, or set an argument`);
      if (!arg) break;
      values.set(arg.name, await this.ask(uri, tool, arg));
    }
    return Object.fromEntries(values);
  }

  private async ask(uri: string, tool: Tool, arg: Arg): Promise<unknown> {
    if (arg.secret) return this.secrets.get(uri, tool.name, arg.name);
    const key = `${tool.name}.${arg.name}: ${arg.type}`;
    const value = await askValue(arg, tool.name, this.last.get(key));
    this.last.set(key, value);
    return value;
  }
}

function shown(arg: Arg, value: unknown): string {
  return `= ${arg.secret ? "••••" : JSON.stringify(value)}`;
}
