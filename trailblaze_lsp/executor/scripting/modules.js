// Links the modules that bundle.py wraps, with live imports and cycles as in ES modules.
(function (sdkName, sdkExports, unsupported) {
  "use strict";
  const { parse } = JSON;
  const definitions = new Map();
  const sdk = new Proxy(sdkExports, {
    get: (known, name) =>
      name in known || typeof name === "symbol" ? known[name] : unsupported(`\`${name}\` of ${sdkName} is not available here`),
  });
  const loaded = new Map([[sdkName, sdk]]);

  function read(path, name) {
    const exports = loaded.get(path);
    if (name === "*") return exports;
    if (name in exports || exports === sdk) return exports[name];
    throw new SyntaxError(`${definitions.get(path).name} does not export ${name}`);
  }

  function expose(object, name, get) {
    if (!(name in object)) Object.defineProperty(object, name, { get, enumerable: true });
  }

  function load(path) {
    if (loaded.has(path)) return loaded.get(path);
    const module = definitions.get(path);
    const exports = Object.create(null);
    loaded.set(path, exports);
    if ("json" in module) {
      const value = parse(module.json);
      return Object.assign(exports, value, { default: value });
    }
    const imports = Object.create(null);
    for (const [name, link] of Object.entries(module.imports)) expose(imports, name, () => read(...link));
    for (const [name, link] of Object.entries(module.reexports)) expose(exports, name, () => read(...link));
    const body = module.body(imports);
    for (const [name, get] of Object.entries(body.next().value)) expose(exports, name, get);
    module.loads.forEach(load);
    for (const other of module.stars) {
      for (const name of Object.keys(loaded.get(other))) {
        if (name !== "default") expose(exports, name, () => read(other, name));
      }
    }
    body.next();
    return exports;
  }

  return { load, define: (path, name, module) => definitions.set(path, { ...module, name }) };
});
