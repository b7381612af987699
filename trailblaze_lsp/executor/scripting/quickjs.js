// Joins the runtime to quickjs_engine.py, whose answers come at once.
// Evaluates to the one function that Python calls: to define a module, or to invoke a tool.
(function (sdkName, entry, createModules, createRuntime, createSdk, createHelpers, createContext, createGlobals) {
  "use strict";
  const { parse, stringify } = JSON;
  const python = globalThis.__python;
  delete globalThis.__python;
  const never = new Promise(() => {});

  function now(kind, payload) {
    const reply = python(kind, stringify(payload));
    if (!reply) throw new Error("the script was stopped");
    return runtime.valueOf(parse(reply));
  }

  // No `catch` sees that Python has abandoned the script: the promise just never settles.
  function request(kind, payload) {
    try {
      const reply = python(kind, stringify(payload ?? null));
      return reply ? Promise.resolve(runtime.valueOf(parse(reply))) : never;
    } catch (error) {
      return Promise.reject(error);
    }
  }

  const unsupported = (reason) => now("unsupported", reason);
  const host = {
    isSubprocess: false,
    now,
    request,
    unsupported,
    log: (text) => void python("log", stringify(text)),
    zod: () => unsupported("zod runs only in bun; import `z` by name so that the tool goes there"),
  };
  const runtime = createRuntime(host, createSdk, createHelpers, createContext, createGlobals);
  const modules = createModules(sdkName, runtime.sdk, unsupported);
  runtime.installGlobals();

  async function invoke(invocation) {
    let ending;
    try {
      ending = await runtime.invoke(modules.load(entry), invocation, request);
    } catch (error) {
      ending = { ...runtime.describe(error), loading: true };
    }
    python("end", stringify(ending));
  }

  return (first, ...rest) => void (rest.length ? modules.define(first, ...rest) : invoke(parse(first)));
});
