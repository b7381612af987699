// Joins the runtime to bun_engine.py, over standard input and output.
import { readFileSync, realpathSync, writeSync } from "node:fs";
import { builtinModules, createRequire } from "node:module";
import { dirname, extname, join } from "node:path";
import { formatWithOptions } from "node:util";

const { parse, stringify } = JSON;
const { Transpiler, plugin, sleepSync, stdin } = Bun;
const { Buffer, TextDecoder, process, setImmediate } = globalThis;
// What bun has and Trailblaze's QuickJS lacks.
const ABSENT = `AbortController AbortSignal Blob Buffer FormData Headers Intl Request Response TextDecoder TextEncoder
  URL URLSearchParams WebSocket clearInterval clearTimeout crypto process setImmediate setInterval setTimeout
  structuredClone`.split(/\s+/);
// A text that is cut short may end in half a secret.
const WHOLE = { maxStringLength: Infinity };
const LOADERS = { ".ts": "ts", ".mts": "ts", ".tsx": "tsx", ".js": "js", ".mjs": "js" };

// The invocations that are running, innermost last. Python answers only that one.
const running = [];
let settings, runtime, module;

// At once, so that a script which then gets stuck has still been heard.
function send(kind, payload) {
  let rest = Buffer.from(`${settings.mark}${stringify([kind, payload ?? null])}\n`);
  while (rest.length) {
    try {
      rest = rest.subarray(writeSync(1, rest));
    } catch (error) {
      if (error.code !== "EAGAIN") process.exit(1);
      sleepSync(1);
    }
  }
}

// Python stops at this message, so it does not matter whether the script catches the error.
function unsupported(reason) {
  send("unsupported", reason);
  throw new Error(reason);
}

// Sends one request at a time, so that calls run in the order in which they were made.
function begin() {
  const invocation = { queue: [], idle: () => {} };
  invocation.request = (kind, payload) =>
    new Promise((resolve, reject) => {
      if (!running.includes(invocation)) throw new Error("the tool has already returned");
      const copy = parse(stringify(payload ?? null));
      invocation.queue.push({ kind, copy, resolve, reject, error: new Error() });
      if (invocation.queue.length === 1) send(kind, copy);
    });
  running.push(invocation);
  return invocation;
}

function settle(reply) {
  const invocation = running.at(-1);
  const { resolve, reject, error } = invocation.queue.shift();
  try {
    resolve(runtime.valueOf(reply, error));
  } catch {
    reject(error);
  }
  const next = invocation.queue[0];
  next ? send(next.kind, next.copy) : invocation.idle();
}

async function serve(work) {
  const invocation = begin();
  let ending;
  try {
    ending = await work(invocation.request);
  } catch (error) {
    ending = { ...runtime.describe(loadError(error)), loading: true };
  }
  // A call that was not awaited still happens.
  do {
    if (invocation.queue.length) await new Promise((resolve) => (invocation.idle = resolve));
    // Bun tells of a rejection that nothing handles only after this turn.
    await new Promise((resolve) => setImmediate(resolve));
  } while (invocation.queue.length);
  running.pop();
  send("end", ending);
}

function loadError(error) {
  const { message, position } = error?.errors?.[0] ?? error ?? {};
  if (typeof message !== "string") return error;
  if (message.includes(settings.sdkName)) send("unsupported", message);
  if (/^Cannot find (package|module ['"][^.])/.test(message)) send("unsupported", `${message}; run \`bun install\``);
  if (!position) return error;
  const stack = `    at ${position.file}:${position.line}:${position.column}`;
  return Object.assign(new SyntaxError(message), { stack });
}

function loadSource({ path }) {
  const contents = settings.unsaved[path] ?? readFileSync(path, "utf8");
  const loader = LOADERS[extname(path)];
  let imports = [];
  try {
    if (!settings.isSubprocess) imports = new Transpiler({ loader, trimUnusedImports: true }).scan(contents).imports;
  } catch {
    // Loading it reports the fault, with its place.
  }
  const native = imports.find((link) => /^(node:|bun(:|$))/.test(link.path) || builtinModules.includes(link.path));
  if (native) throw new Error(`${path} imports ${native.path}, which only a tool with \`runtime: subprocess\` can`);
  return { contents, loader };
}

// As bun does unless the script listens itself, but with a word to Python first.
function dieOf(event, cause) {
  process.on(event, (error) => {
    if (process.listenerCount(event) > 1) return;
    const { threw, stack } = runtime.describe(error);
    send("crash", { threw: `the subprocess died of ${cause}: ${threw}`, stack });
    process.exit(1);
  });
}

function start() {
  const require = createRequire(settings.entry);
  const host = {
    isSubprocess: settings.isSubprocess,
    unsupported,
    request: (kind, payload) => running.at(-1).request(kind, payload),
    now: () => unsupported("this needs the device; call one of its tools earlier in the session"),
    log: (text) => send("log", text),
    zod() {
      try {
        return require("zod").z;
      } catch {
        return unsupported(`\`z\` needs the package zod; run \`bun add zod\` in ${dirname(settings.entry)}`);
      }
    },
  };
  const [createRuntime, ...parts] = settings.parts.map((name) => {
    const path = join(import.meta.dir, name);
    return (0, eval)(`${readFileSync(path, "utf8")}\n//# sourceURL=${path}`);
  });
  runtime = createRuntime(host, ...parts);
  const escaped = (path) => path.replace(/[^\w]/g, "\\$&");
  const edited = Object.keys(settings.unsaved).filter((path) => extname(path) in LOADERS);
  const checked = settings.isSubprocess ? [] : [String.raw`(?!.*node_modules).*\.m?tsx?`];
  const filter = `^(${[...checked, ...edited.map(escaped)].join("|")})$`;
  plugin({
    name: "trailblaze-lsp",
    setup(build) {
      for (const path of ["", "/in-process", "/sub-process", "/matcher", "/testing"]) {
        build.module(settings.sdkName + path, () => ({ loader: "object", exports: { ...runtime.sdk } }));
      }
      build.onLoad({ filter: new RegExp(filter) }, loadSource);
    },
  });
  if (settings.isSubprocess) {
    dieOf("uncaughtException", "an uncaught exception");
    dieOf("unhandledRejection", "an unhandled rejection");
    for (const level of ["log", "info", "warn", "error", "debug"]) console[level] = (...values) => host.log(formatWithOptions(WHOLE, ...values));
  } else {
    process.on("unhandledRejection", (error) => host.log(`unhandled rejection: ${error}`));
    runtime.installGlobals();
    for (const name of ABSENT) delete globalThis[name];
  }
  serve(async () => {
    module = await import(settings.entry);
    const isOwn = (path) => !path.includes("node_modules") && !path.startsWith(import.meta.dir);
    return { files: [realpathSync(settings.entry), ...Object.keys(require.cache).filter(isOwn)] };
  });
}

const decoder = new TextDecoder();
let unread = "";
for await (const chunk of stdin.stream()) {
  const lines = decoder.decode(chunk, { stream: true }).split("\n");
  lines[0] = unread + lines[0];
  unread = lines.pop();
  for (const message of lines.map((line) => parse(line))) {
    if (message.reply) settle(message.reply);
    else if (message.invoke) serve((request) => runtime.invoke(module, message.invoke, request));
    else {
      settings = message;
      start();
    }
  }
}
process.exit(0);
