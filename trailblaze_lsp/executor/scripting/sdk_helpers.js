// The SDK's helpers, which need only a client or plain data.
(function (ToolError) {
  "use strict";
  const { stringify } = JSON;
  const selectorsOf = new WeakMap();

  async function captureViewHierarchy(client, wanted) {
    const selectors = [...wanted];
    const lists = selectors.length ? await client.tools.findSelectorMatches({ selectors }) : [];
    const keys = selectors.map((selector) => stringify(selector));
    function findAll(selector) {
      const index = keys.indexOf(stringify(selector));
      if (index < 0) throw new Error(`pass ${stringify(selector)} to captureViewHierarchy before asking for it`);
      return [...lists[index]];
    }
    const snapshot = {
      findAll,
      find: (selector) => findAll(selector)[0] ?? null,
      visible: (selector) => findAll(selector).length > 0,
    };
    selectorsOf.set(snapshot, selectors);
    return snapshot;
  }

  class ConditionalActionFailedError extends Error {
    constructor(conditionalActionId, message, cause = null) {
      super(message);
      Object.assign(this, { name: "ConditionalActionFailedError", conditionalActionId, cause });
    }
  }

  async function runConditionalActions(client, entries, snapshot) {
    if (entries.length && !snapshot) throw new Error("runConditionalActions needs a snapshot from captureViewHierarchy");
    function blame({ id }, what, cause) {
      const reason = cause === undefined ? "" : `: ${cause?.message ?? cause}`;
      return new ConditionalActionFailedError(id, `the ${what} in "${id}"${reason}`, cause);
    }
    function holds(entry, test, screen) {
      try {
        return Boolean(entry[test]?.(screen));
      } catch (error) {
        throw blame(entry, `${test} threw`, error);
      }
    }
    const due = entries.filter((entry) => !holds(entry, "postcondition", snapshot) && holds(entry, "condition", snapshot));
    for (const entry of due) {
      try {
        await entry.action();
      } catch (error) {
        throw error instanceof ConditionalActionFailedError ? error : blame(entry, "action threw", error);
      }
      if (!entry.postcondition) continue;
      if (!selectorsOf.has(snapshot)) throw new Error("a postcondition needs a snapshot from captureViewHierarchy");
      const after = await captureViewHierarchy(client, selectorsOf.get(snapshot));
      if (!holds(entry, "postcondition", after)) throw blame(entry, "postcondition does not hold after the action");
    }
    return { handled: due.map(({ id }) => id) };
  }

  function formatToolCalls(calls) {
    const lines = ({ name, args, outcome, startedAt, endedAt, calls: inner }) => {
      const written = Object.keys(args).map((key) => `${key}: ${stringify(args[key])}`);
      const columns = outcome
        ? [`${((endedAt - startedAt) / 1000).toFixed(1)}s`, !outcome.success && outcome.message]
        : ["running"];
      const head = `${outcome ? (outcome.success ? "✓" : "✗") : "…"} ${name}(${written.join(", ")})`;
      return [[head, ...columns].filter(Boolean).join("  "), ...inner.flatMap(lines).map((line) => `  ${line}`)];
    };
    return calls.flatMap(lines).join("\n");
  }

  async function simctlOrThrow(tools, argv, options) {
    const result = await tools.ios_simctl({ ...options, argv });
    const { exitCode, stderr, timedOut } = result;
    if (exitCode === 0 && !timedOut) return result;
    const message = `simctl ${argv[0]} ${timedOut ? "timed out" : `exited ${exitCode}`}: ${stderr.trim()}`;
    throw new ToolError(message, { data: { code: "simctl_failed", argv, exitCode, stderr, timedOut } });
  }

  return { captureViewHierarchy, ConditionalActionFailedError, runConditionalActions, formatToolCalls, simctlOrThrow };
});
