/** Leaves out the parts of a hover that TypeScript or a YAML extension shows too. */

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient";

export function uniqueHovers(): Middleware {
  // VS Code cannot ask every provider but ours, so ours stays silent once at each of these places.
  const echoes = new Set<string>();
  return {
    async provideHover(document, position, token, next) {
      const place = `${document.uri}:${position.line}:${position.character}`;
      if (echoes.delete(place)) return null;
      const ours = await next(document, position, token);
      if (!ours) return ours;
      echoes.add(place);
      const command = "vscode.executeHoverProvider";
      const others = await vscode.commands.executeCommand<vscode.Hover[]>(
        command,
        document.uri,
        position,
      );
      echoes.delete(place);
      const theirs = words(others.map(markdownOf).join(""));
      const all = markdownOf(ours).split("\n\n");
      const isShared = (paragraph: string) => theirs.includes(words(paragraph));
      // Whoever has the same docs has read the typings, and gives the signature in its own words.
      const isTyped = all.some(isShared);
      const paragraphs = all.filter((p, i) => !isShared(p) && !(isTyped && !i && isCode(p)));
      return paragraphs.length ? new vscode.Hover(paragraphs.join("\n\n"), ours.range) : null;
    },
  };
}

function markdownOf(hover: vscode.Hover): string {
  return hover.contents.map((part) => (typeof part === "string" ? part : part.value)).join("\n\n");
}

function words(markdown: string): string {
  return markdown.replace(/```\w*|[\s\\]+/g, "");
}

function isCode(paragraph: string): boolean {
  return paragraph.startsWith("```") && paragraph.endsWith("```");
}
