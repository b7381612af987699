/**
 * Runs inside tsserver, and leaves the list after `ctx.tools.` to the language server. The typings
 * hold every tool that could run, where the server offers this trailmap's, with their arguments.
 */

interface Entry {
  symbol?: { declarations?: { parent?: { name?: { text?: string } } }[] };
}

/** The part of TypeScript's `LanguageService` that is used. */
interface Service {
  getProgram(): { getSourceFile(file: string): { text: string } | undefined } | undefined;
  getCompletionsAtPosition(
    file: string,
    position: number,
    preferences?: object,
    formatting?: object,
  ): { entries: Entry[] } | undefined;
}

interface PluginConfig {
  isServerRunning?: boolean;
}

const AFTER_TOOLS = /\.tools\s*\??\.[\w$]*$/;

let config: PluginConfig = {};

function listsTools(service: Service, file: string, position: number): boolean {
  if (!config.isServerRunning || !file.includes("/trailmaps/")) return false;
  const text = service.getProgram()?.getSourceFile(file)?.text ?? "";
  if (!AFTER_TOOLS.test(text.slice(0, position))) return false;
  const found = service.getCompletionsAtPosition(file, position, { includeSymbol: true });
  const declarations = found?.entries.flatMap(({ symbol }) => symbol?.declarations ?? []) ?? [];
  return declarations.some(({ parent }) => parent?.name?.text === "TrailblazeToolMap");
}

module.exports = () => ({
  create(project: { languageService: Service; config: PluginConfig }): Service {
    const service = project.languageService;
    config = project.config;
    return {
      ...service,
      getCompletionsAtPosition: (file, position, ...rest) =>
        listsTools(service, file, position)
          ? undefined
          : service.getCompletionsAtPosition(file, position, ...rest),
    };
  },
  onConfigurationChanged(changed: PluginConfig): void {
    config = changed;
  },
});
