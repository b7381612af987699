/** Asks for one argument of a trail or a tool, in the way that suits its type. */

import { askOne, askText } from "../prompts";
import type { Arg } from "../protocol";
import { asLabel, asNotice } from "../text";

export async function askValue(arg: Arg, owner: string, last?: unknown): Promise<unknown> {
  const title = `“${arg.name}” for ${owner}`;
  const members = parsed(`[${arg.type.replace("boolean", "true | false").replaceAll(" | ", ",")}]`);
  if (Array.isArray(members)) {
    const items = members.map((value: unknown) => ({ label: asLabel(String(value)), value }));
    return (await askOne(items, title)).value;
  }
  const isText = arg.type.split(" | ").includes("string");
  const text = await askText({
    title,
    prompt: asNotice(arg.description),
    placeHolder: isText ? arg.type : `${arg.type}, as JSON`,
    value: isText ? (last as string | undefined) : JSON.stringify(last),
    validateInput: (typed) =>
      isText || parsed(typed) !== undefined ? null : asNotice(`Enter ${arg.type} as JSON.`),
  });
  return isText ? text : parsed(text);
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
