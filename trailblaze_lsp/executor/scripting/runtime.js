// Invokes a tool, in either engine. `host` is the engine's way to Python.
(function (host, createSdk, createHelpers, contextFactory, createGlobals) {
  "use strict";
  const { stringify } = JSON;
  const sdk = createSdk(host, createHelpers);
  const { createContext, fromMeta } = contextFactory(host);

  function show(value) {
    if (typeof value === "string") return value;
    try {
      return value instanceof Error ? String(value) : (stringify(value) ?? String(value));
    } catch {
      return String(value);
    }
  }

  function describe(error) {
    if (error === null || error === undefined) {
      return { threw: `the script threw \`${error}\`; throw an Error`, stack: "", isNull: error === null };
    }
    if (!(error instanceof Error)) return { threw: show(error), stack: "" };
    const described = { threw: `${error.name}: ${error.message}`, stack: String(error.stack ?? "") };
    try {
      if (error instanceof sdk.exports.ToolError) described.data = JSON.parse(stringify(error.data));
    } catch {
      // Data that is not JSON does not travel.
    }
    return described;
  }

  // `error` is for an engine that must make it early to have the caller's stack.
  function valueOf({ value, failure, fields }, error) {
    if (failure === undefined) return value;
    throw Object.assign(error ?? new Error(), { message: failure }, fields);
  }

  // Rejects only if the tool is not there. `request` serves this invocation alone.
  async function invoke(module, [name, input, facts, outcome], request) {
    const tool = sdk.find(module, name);
    const writes = new Map();
    try {
      const { typed, raw, client } = createContext(facts, writes, request);
      const value = await tool({ input, typed, raw, client, outcome, request, isTrailhead: facts.isTrailhead });
      const text = typeof value === "string" || value === undefined || value === null ? value : stringify(value);
      if (text === undefined && value !== undefined) throw new TypeError("the tool's result is not JSON");
      return { done: text ?? null, structured: typeof value === "object", writes: [...writes] };
    } catch (error) {
      return describe(error);
    }
  }

  const log = (...values) => host.log(values.map(show).join(" "));
  const installGlobals = () => Object.assign(globalThis, createGlobals(host, log));
  return { sdk: Object.assign(sdk.exports, { fromMeta }), invoke, describe, valueOf, installGlobals };
});
