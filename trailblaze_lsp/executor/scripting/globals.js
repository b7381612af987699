// The globals that Trailblaze adds to QuickJS.
(function (host, log) {
  "use strict";

  function pairs(headers) {
    const entries = headers?.[Symbol.iterator] ? [...headers] : Object.entries(headers ?? {});
    return entries.map(([name, value]) => [String(name), String(value)]);
  }

  function createHeaders(received) {
    const values = new Map();
    for (const [name, value] of received) {
      values.set(name, values.has(name) ? `${values.get(name)}, ${value}` : value);
    }
    return {
      get: (name) => values.get(String(name).toLowerCase()) ?? null,
      has: (name) => values.has(String(name).toLowerCase()),
      forEach: (visit) => values.forEach((value, name) => visit(value, name)),
      keys: () => values.keys(),
      values: () => values.values(),
      entries: () => values.entries(),
      [Symbol.iterator]: () => values.entries(),
    };
  }

  async function fetch(input, init) {
    const { method = "GET", headers, body } = init ?? {};
    // Made now, so that its stack is the caller's.
    const unreachable = new TypeError();
    const response = await host
      .request("fetch", {
        url: String(input?.url ?? input),
        method: String(method).toUpperCase(),
        headers: pairs(headers),
        body: body === undefined || body === null ? null : String(body),
      })
      .catch(({ message }) => Promise.reject(Object.assign(unreachable, { message })));
    return {
      status: response.status,
      statusText: response.reason,
      ok: response.status >= 200 && response.status < 300,
      url: response.url,
      headers: createHeaders(response.headers),
      text: async () => response.text,
      json: async () => JSON.parse(response.text),
      arrayBuffer: () => Promise.reject(new Error("a response can be read only as text or JSON")),
    };
  }

  return { console: { log, info: log, warn: log, error: log }, fetch };
});
