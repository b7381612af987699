// Our implementation of what scripts import from the SDK. Reading any other export is unsupported.
(function () {
  "use strict";
  const typed = new WeakSet();

  function tool(specOrHandler, handler = specOrHandler) {
    if (typeof specOrHandler === "string") {
      throw new Error("trailblaze.tool(name, spec, handler) needs `runtime: subprocess`");
    }
    if (typeof handler !== "function") throw new TypeError("trailblaze.tool needs a handler function");
    const declared = (input, ctx) => handler(input, ctx);
    typed.add(declared);
    return declared;
  }

  function run() {
    throw new Error("trailblaze.run() needs `runtime: subprocess`");
  }

  class ToolError extends Error {
    constructor(message, { data, cause } = {}) {
      super(message, { cause });
      Object.assign(this, { name: "ToolError", data });
    }
  }

  const named = (read) => new Proxy({}, { get: (_, name) => read(name) });
  const trailblaze = { tool, trailhead: tool, deviceClassifier: (...parts) => parts.at(-1), run };

  return {
    isTyped: (candidate) => typed.has(candidate),
    exports: Object.assign(Object.create(null), trailblaze, {
      trailblaze,
      ToolError,
      selectors: named((dialect) => (match) => ({ [dialect]: match })),
      memoryKeys: named(() => named((key) => key)),
      TRAILBLAZE_HOST_OS: ["macos", "windows", "linux"],
      TRAILBLAZE_HOST_ARCH: ["arm64", "x64"],
    }),
  };
});
