// Builds the `ctx` that a handler receives.
(function (callTool, unsupported) {
  "use strict";
  const { parse, stringify } = JSON;
  // Awaiting or printing a proxy must not call a tool.
  const HIDDEN_MEMBERS = new Set([
    "then", "catch", "finally", "constructor", "prototype", "__proto__", "toString", "valueOf", "toJSON",
  ]);

  function withUnsupported(object, owner, names) {
    for (const name of names) {
      Object.defineProperty(object, name, { get: () => unsupported(`\`${owner}.${name}\``) });
    }
    return object;
  }

  const tools = new Proxy({}, {
    get: (_, name) =>
      typeof name === "symbol" || HIDDEN_MEMBERS.has(name) ? undefined : (args) => callTool(name, args),
  });

  function createMemory(snapshot, writes) {
    const values = new Map(Object.entries(snapshot));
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

  function createTarget(target) {
    const trimmed = (text) => text?.trim() || undefined;
    return Object.assign(withUnsupported({}, "ctx.target", target.appIds.length > 1 ? ["appId"] : []), {
      ...target,
      resolveAppId(options) {
        return this.appId ?? trimmed(options?.defaultAppId);
      },
      resolveBaseUrl: (options) => trimmed(options?.defaultBaseUrl),
    });
  }

  function createContext({ device, target, host, memory }, writes) {
    const unknown = ["widthPixels", "heightPixels", "instanceId"].filter((name) => !(name in device));
    const context = {
      tools,
      memory: createMemory(memory, writes),
      device: withUnsupported(device, "ctx.device", unknown),
      target: target ? createTarget(target) : undefined,
      host: new Proxy(Object.freeze(host), {
        get: (known, name) =>
          name in known || typeof name === "symbol" || HIDDEN_MEMBERS.has(name)
            ? known[name]
            : () => unsupported(`the host function \`ctx.host.${name}\``),
      }),
      session: { addCleanup: () => unsupported("`ctx.session.addCleanup`") },
      previousRun: null,
    };
    return withUnsupported(context, "ctx", ["history", "events", "surveys", "screen"]);
  }

  return createContext;
});
