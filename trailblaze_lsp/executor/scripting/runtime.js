// The script's side of the pump: a queue of messages that engine.py drains and answers.
// Evaluates to the one function that Python calls, with a JSON command.
(function (sdkName, createSdk, createModules, contextFactory) {
  "use strict";
  const { parse, stringify } = JSON;
  let outbox = [];
  const waiting = new Map();
  let nextId = 0;
  const sdk = createSdk();
  const modules = createModules(sdkName, sdk.exports, unsupported);
  const createContext = contextFactory(callTool, unsupported);

  // Python stops at this message, so it does not matter whether the script catches the error.
  function unsupported(what) {
    outbox.push(stringify({ unsupported: what }));
    throw new Error(`${what} is not supported here`);
  }

  function show(value) {
    if (typeof value === "string") return value;
    try {
      return value instanceof Error ? String(value) : (stringify(value) ?? String(value));
    } catch {
      return String(value);
    }
  }

  const log = (...values) => void outbox.push(stringify({ log: values.map(show).join(" ") }));
  globalThis.console = { log, info: log, warn: log, error: log };
  globalThis.fetch = () => unsupported("`fetch`");

  function callTool(name, args) {
    // Made now, so that its stack is the caller's.
    const error = new Error();
    return new Promise((resolve, reject) => {
      outbox.push(stringify({ call: name, args: args ?? {}, id: nextId }));
      waiting.set(nextId++, { name, resolve, reject, error });
    });
  }

  async function invoke({ path, name, input, context }) {
    const writes = new Map();
    let tool;
    try {
      tool = modules.load(path)[name];
      if (typeof tool !== "function") throw new TypeError(`its script exports no function ${name}`);
    } catch (error) {
      return void outbox.push(stringify({ ...describe(error), loading: true }));
    }
    try {
      const ctx = createContext(context, writes);
      if (!sdk.isTyped(tool)) Object.assign(ctx, { memory: context.memory, sessionId: context.sessionId });
      const value = await tool(input, ctx, { tools: ctx.tools, callTool });
      const text = typeof value === "string" || value === undefined || value === null ? value : stringify(value);
      if (text === undefined && value !== undefined) throw new TypeError("the tool's result is not JSON");
      outbox.push(stringify({ done: text ?? null, structured: typeof value === "object", writes: [...writes] }));
    } catch (error) {
      outbox.push(stringify(describe(error)));
    }
  }

  function describe(error) {
    const isError = error instanceof Error;
    return { threw: isError ? `${error.name}: ${error.message}` : show(error), stack: isError ? error.stack : "" };
  }

  function settle({ id, value, failure, dispatchFailed }) {
    const { name, resolve, reject, error } = waiting.get(id);
    waiting.delete(id);
    if (failure === undefined) return resolve(value ?? undefined);
    error.message = `client.callTool('${name}') failed: ${failure}`;
    reject(dispatchFailed ? Object.assign(error, { dispatchFailed }) : error);
  }

  return function command(name, argument, ...rest) {
    if (name === "define") modules.define(argument, ...rest);
    if (name === "invoke") invoke(parse(argument));
    if (name === "settle") settle(parse(argument));
    if (name !== "take") return "";
    const messages = `[${outbox.join(",")}]`;
    outbox = [];
    return messages;
  };
});
