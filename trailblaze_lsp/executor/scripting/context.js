// Builds what a handler receives: the typed `ctx`, or the raw context and a client.
(function (host) {
  "use strict";
  const { parse, stringify } = JSON;
  const TYPED = Symbol.for("trailblaze-lsp.typedContext");
  // Awaiting or printing a proxy must not call a tool.
  const HIDDEN_MEMBERS = new Set([
    "then", "catch", "finally", "constructor", "prototype", "__proto__", "toString", "valueOf", "toJSON",
  ]);
  const isHidden = (name) => typeof name === "symbol" || HIDDEN_MEMBERS.has(name);
  const describers = new Proxy({}, { get: (_, tool) => (isHidden(tool) ? undefined : (args) => ({ tool, args })) });
  let isDescribing = false;
  let invocations = 0;

  function lazily(object, names, read) {
    for (const name of names) {
      if (!(name in object)) Object.defineProperty(object, name, { get: () => read(name), configurable: true });
    }
    return object;
  }

  const refusing = (owner) => (name) => host.unsupported(`\`${owner}.${name}\` is not available here`);
  const CAPTURES = lazily({}, ["events", "surveys", "screen"], refusing("ctx"));
  // Reading one of these attaches the device.
  const attaching = (part) => (name) => host.now("attach", part)[name] ?? undefined;

  function createMemory(snapshot, writes) {
    const values = new Map(Object.entries(snapshot ?? {}));
    const fill = (token, name) => values.get(name.replace(/^memory\./, "")) ?? values.get(name) ?? token;
    const memory = {
      get: (key) => values.get(key),
      has: (key) => values.has(key),
      keys: () => [...values.keys()],
      set(key, value) {
        values.set(key, value);
        writes.set(key, value);
      },
      delete(key) {
        if (values.delete(key)) writes.set(key, null);
      },
      interpolate: (text) => text.replace(/\$\{([^}]+)\}/g, fill).replace(/\{\{([^}]+)\}\}/g, fill),
      setJson(key, value) {
        const text = stringify(value);
        text === undefined ? memory.delete(key) : memory.set(key, text);
      },
      getJson(key) {
        try {
          return parse(values.get(key));
        } catch {
          return undefined;
        }
      },
    };
    return memory;
  }

  function createTarget(facts) {
    const trimmed = (text) => text?.trim() || undefined;
    const target = {
      ...facts,
      resolveAppId: (options) => target.appId ?? target.appIds[0] ?? trimmed(options?.defaultAppId),
      resolveBaseUrl: (options) => trimmed(options?.defaultBaseUrl),
    };
    if (target.appId === null) target.appId = undefined;
    return target;
  }

  function createLogger(write) {
    const at = (level) => (message, fields) => write(`${level}: ${message}${fields ? ` ${stringify(fields)}` : ""}`);
    return { debug: at("debug"), info: at("info"), warn: at("warn"), error: at("error") };
  }

  function fromMeta(meta, logger = createLogger(() => {})) {
    const { sessionId, invocationId, baseUrl, device, target, memory } = meta?.trailblaze ?? {};
    if (![sessionId, invocationId, device?.platform].every((value) => typeof value === "string")) return undefined;
    const context = { sessionId, invocationId, baseUrl, device, logger, memory: createMemory(memory, new Map()) };
    return { ...context, target: target ? createTarget(target) : undefined };
  }

  // Only a subprocess may give `web_evaluate` a function or bare text.
  function argumentsOf(name, first, rest) {
    if (name !== "web_evaluate" || !host.isSubprocess || typeof first === "object") return first;
    return { script: typeof first === "function" ? `(${first})(...${stringify(rest)})` : first };
  }

  const valueOfCall = ([message, structured]) => structured ?? message ?? undefined;

  function createTools(request) {
    return new Proxy({}, {
      get(_, name) {
        if (isHidden(name)) return undefined;
        if (isDescribing) throw new Error(`ctx.tools.${name} would run now; use the builder's own argument`);
        return (first, ...rest) => request("call", [name, argumentsOf(name, first, rest)]).then(valueOfCall);
      },
    });
  }

  async function addCleanup(tools, build) {
    let built;
    isDescribing = true;
    try {
      built = build(describers);
    } finally {
      isDescribing = false;
    }
    const calls = [built].flat();
    if (!calls.every((call) => typeof call?.tool === "string")) {
      throw new TypeError("the builder of addCleanup must return one described call, or a list of them");
    }
    if (calls.length) await tools.trailblaze_registerCleanup({ calls });
  }

  function withoutMemory(call) {
    call.calls.forEach(withoutMemory);
    return lazily(call, ["memory"], refusing("call"));
  }

  function createContext(facts, writes, request) {
    const tools = createTools(request);
    const device = lazily(facts.device, ["widthPixels", "heightPixels", "instanceId"], attaching("device"));
    if (device.platform !== "web") lazily(device, ["trailblazePort"], refusing("ctx.device"));
    const target = facts.target ? lazily(createTarget(facts.target), ["appId"], attaching("target")) : undefined;
    const memory = createMemory(facts.memory, writes);
    const typed = {
      __proto__: CAPTURES,
      tools,
      memory,
      device,
      target,
      host: new Proxy(Object.freeze(facts.host), {
        get: (known, name) => (name in known || isHidden(name) ? known[name] : (args) => request("host", [name, args])),
      }),
      session: { addCleanup: (build) => addCleanup(tools, build) },
      history: { toolCalls: (section) => request("history", section).then((calls) => calls.map(withoutMemory)) },
      previousRun: null,
    };
    const raw = { sessionId: facts.sessionId, device, target, memory: facts.memory };
    if (host.isSubprocess) {
      const invocationId = `${facts.sessionId}-${++invocations}`;
      Object.assign(raw, { memory, invocationId, logger: createLogger(host.log) });
    }
    async function callTool(name, args) {
      const [message, structuredContent] = await request("call", [name, args]);
      return { success: true, message, textContent: message ?? "", structuredContent };
    }
    return { typed, raw, client: { tools, callTool, host: typed.host, [TYPED]: typed } };
  }

  return { createContext, fromMeta };
});
