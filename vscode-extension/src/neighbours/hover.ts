/** Leaves out the parts of a hover that TypeScript or a YAML extension shows too. */

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient";
import { OtherProviders } from "./others";

const SIGNATURE = /```typescript\n([\s\S]*?)\n```/;

export function uniqueHovers(): Middleware {
  const others = new OtherProviders<vscode.Hover[]>("vscode.executeHoverProvider");
  return {
    async provideHover(document, position, token, next) {
      if (others.isEcho(document, position)) return null;
      const ours = await next(document, position, token);
      if (!ours) return ours;
      const theirs = (await others.ask(document, position)).map(markdownOf).join("\n");
      // Without typings, all that TypeScript knows of a tool is `any`.
      const isTyped = !/\bany$/.test(SIGNATURE.exec(theirs)?.[1] ?? "any");
      const paragraphs = markdownOf(ours)
        .replace(SIGNATURE, (signature) => (isTyped ? "" : signature))
        .split("\n\n")
        .filter((paragraph) => !words(theirs).includes(words(paragraph)));
      return paragraphs.length ? new vscode.Hover(paragraphs.join("\n\n"), ours.range) : null;
    },
  };
}

function markdownOf(hover: vscode.Hover): string {
  return hover.contents.map((part) => (typeof part === "string" ? part : part.value)).join("\n\n");
}

function words(markdown: string): string {
  return markdown.replace(/[\s\\]+/g, "");
}
