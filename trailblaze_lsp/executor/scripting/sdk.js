// Our implementation of what scripts import from the SDK, and of the ways to declare a tool.
(function (host, createHelpers) {
  "use strict";
  const declarations = new WeakMap();
  const registered = new Map();
  let isServing = false;

  function declare(spec, handler, teardown) {
    if (typeof handler !== "function") throw new TypeError("trailblaze.tool needs a handler function");
    if (teardown !== undefined && typeof teardown !== "function") throw new TypeError("`teardown` must be a function");
    const declared = (input, ctx, client) => handler(input, client?.[TYPED] ?? ctx);
    declarations.set(declared, { spec, handler, teardown });
    return declared;
  }

  function tool(first, second, third) {
    if (typeof first === "function") return declare({}, first);
    if (typeof first !== "string") return declare(first ?? {}, second, first?.trailhead?.teardown);
    if (!host.isSubprocess) throw new Error("trailblaze.tool(name, spec, handler) needs `runtime: subprocess`");
    registered.set(first, { spec: second ?? {}, handler: third });
  }

  const trailhead = (first, second) =>
    typeof first === "function" ? declare({}, first) : declare(first ?? {}, second, first?.teardown);

  async function run() {
    if (!host.isSubprocess) throw new Error("trailblaze.run() needs `runtime: subprocess`");
    isServing = true;
  }

  function runTyped({ spec, handler, teardown }, { input, typed, outcome, request, isTrailhead }) {
    if (outcome) return teardown?.(input, typed, { outcome });
    if (spec.requiresHost === true && typed.host.os === null) {
      throw new Error("this tool has `requiresHost`, so no device has it");
    }
    if (isTrailhead && teardown) request("teardown");
    if (!host.isSubprocess || !spec.inputSchema) return handler(input, typed);
    return request("schema", [spec.inputSchema, input]).then((checked) => handler(checked, typed));
  }

  async function runRegistered({ spec, handler }, { input, raw, client }) {
    const result = await handler(parsed(spec.inputSchema, input, "arguments"), raw, client);
    if (!Array.isArray(result?.content)) throw new TypeError("the handler must return `{ content: [...] }`");
    if (!result.isError) parsed(spec.outputSchema, result.structuredContent, "structuredContent");
    return result;
  }

  // A schema is zod's, or a plain object with one for each key.
  function parsed(schema, value, what) {
    function by(part, given, path) {
      const { success, data, error } = part.safeParse(given);
      if (success) return data;
      const issues = error.issues.map((issue) => `${[...path, ...issue.path].join(".")}: ${issue.message}`);
      throw new TypeError(`invalid ${what}: ${issues.join("; ")}`);
    }
    if (schema?.safeParse) return by(schema, value, []);
    const entries = Object.entries(schema ?? {}).map(([key, part]) => [key, by(part, value?.[key], [key])]);
    return { ...value, ...Object.fromEntries(entries.filter(([, given]) => given !== undefined)) };
  }

  // Gives a function of one invocation.
  function find(module, name) {
    const exported = module[name];
    if (declarations.has(exported)) return (call) => runTyped(declarations.get(exported), call);
    if (typeof exported === "function") return ({ input, raw, client }) => exported(input, raw, client);
    if (!registered.has(name)) throw new TypeError(`its script exports no function ${name}`);
    if (!isServing) throw new TypeError("its script never calls trailblaze.run()");
    return (call) => runRegistered(registered.get(name), call);
  }

  class ToolError extends Error {
    constructor(message, { data, cause } = {}) {
      super(message, { cause });
      Object.assign(this, { name: "ToolError", data });
    }
  }

  function absent(name) {
    const refuse = () => host.unsupported(`\`${name}\` works on pixels, which only Trailblaze can read`);
    return new Proxy(function () {}, { apply: refuse, get: (_, key) => (key === "then" ? undefined : refuse()) });
  }

  const TYPED = Symbol.for("trailblaze-lsp.typedContext");
  const PIXEL_CHECKS = `checkRegion cantCheckVerdict RegionDefaults RegionFailureCode RegionOutcome colorCounts
    deltaE2000 parseHex percent rgbHex rgbToLab topColorShares`.split(/\s+/);
  const named = (read) => new Proxy({}, { get: (_, name) => read(name) });
  const trailblaze = { tool, trailhead, run, deviceClassifier: (classify) => (device) => [...classify(device)] };

  return {
    find,
    exports: Object.assign(Object.create(null), trailblaze, createHelpers(ToolError), {
      trailblaze,
      ToolError,
      selectors: named((dialect) => (match) => ({ [dialect]: match })),
      memoryKeys: named(() => named((key) => key)),
      z: named((name) => host.zod()[name]),
      TRAILBLAZE_HOST_OS: ["macos", "windows", "linux"],
      TRAILBLAZE_HOST_ARCH: ["arm64", "x64"],
      ...Object.fromEntries(PIXEL_CHECKS.map((name) => [name, absent(name)])),
    }),
  };
});
