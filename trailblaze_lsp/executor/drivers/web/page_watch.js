// Runs in every frame before its own scripts, and notes whatever could still change the page.
(() => {
  const now = performance.now.bind(performance);
  const setTimer = setTimeout.bind(window);
  // Work that is queued where we cannot see it, such as a framework's render, shows within this.
  const GRACE_MS = 20;
  // The interfaces whose methods give a promise for work that the browser does in the background.
  const PROMISING = `BaseAudioContext Blob Cache CacheStorage Clipboard CookieStore CredentialsContainer
    FileSystemDirectoryHandle FileSystemFileHandle FileSystemWritableFileStream FontFace IDBFactory ImageDecoder
    LockManager MediaCapabilities MediaDevices NavigatorUAData OfflineAudioContext OffscreenCanvas Permissions
    ReadableStream ReadableStreamBYOBReader ReadableStreamDefaultReader Request Response Scheduler
    ServiceWorkerContainer StorageManager SubtleCrypto`.split(/\s+/);
  // These can speak at any time, so a page that makes one gets its full waits.
  const UNPREDICTABLE = `AudioContext AudioDecoder EventSource RTCPeerConnection SharedWorker VideoDecoder WebSocket
    WebSocketStream WebTransport Worker`.split(/\s+/);
  const timers = new Map();
  let pending = 0;
  let lastMutation = now();
  let lastActivity = now();
  let unpredictable = false;
  let leavingSince = -Infinity;

  function wrap(owner, name, handler) {
    if (typeof owner?.[name] === "function") owner[name] = new Proxy(owner[name], handler);
  }

  function after(owner, name, note) {
    const observed = (result, ...rest) => (note(result, ...rest), result);
    wrap(owner, name, {
      apply: (native, self, args) => observed(Reflect.apply(native, self, args), args, self, native),
      construct: (native, args, self) => observed(Reflect.construct(native, args, self), args),
    });
  }

  // Gives the function that ends a piece of work, once the page's own handlers have run too.
  function begin() {
    let isOpen = true;
    pending++;
    return () => {
      if (isOpen) setTimer(() => (pending--, (lastActivity = now())));
      isOpen = false;
    };
  }

  function until(target, ...events) {
    const end = begin();
    for (const event of events) target.addEventListener(event, end, { once: true });
  }

  const track = (id, delay, period) => timers.set(id, { due: now() + delay, period });
  function trackOnce(id, delay) {
    track(id, Number(delay) || 0);
    setTimer(() => timers.delete(id) && (lastActivity = now()), delay);
  }
  after(window, "setTimeout", (id, [, delay]) => trackOnce(id, delay));
  after(AbortSignal, "timeout", (signal, [delay]) => trackOnce(signal, delay));
  after(window, "setInterval", (id, [, delay]) => {
    const period = Math.max(Number(delay) || 0, 1);
    track(id, period, period);
  });
  for (const name of ["clearTimeout", "clearInterval"]) after(window, name, (_, [id]) => timers.delete(id));
  for (const name of ["requestAnimationFrame", "requestIdleCallback"]) {
    after(window, name, (_id, _args, _self, native) => native.call(window, begin()));
  }

  // The page gets a derived promise, so that a rejection which it does not handle is still reported.
  const NativePromise = Promise;
  const promising = {
    apply(native, self, args) {
      const result = Reflect.apply(native, self, args);
      return result instanceof NativePromise ? result.finally(begin()) : result;
    },
  };
  for (const owner of PROMISING.map((name) => window[name]?.prototype)) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(owner ?? {}))) {
      if (value && name !== "constructor") wrap(owner, name, promising);
    }
  }
  for (const name of ["fetch", "createImageBitmap"]) wrap(window, name, promising);
  for (const name of ["compile", "compileStreaming", "instantiate", "instantiateStreaming"]) {
    wrap(window.WebAssembly, name, promising);
  }
  wrap(HTMLImageElement.prototype, "decode", promising);

  for (const name of ["open", "deleteDatabase"]) {
    after(IDBFactory.prototype, name, (request) => until(request, "success", "error"));
  }
  after(IDBDatabase.prototype, "transaction", (transaction) => until(transaction, "complete", "abort"));
  for (const name of ["readAsArrayBuffer", "readAsBinaryString", "readAsDataURL", "readAsText"]) {
    after(FileReader.prototype, name, (_result, _args, reader) => until(reader, "loadend"));
  }
  wrap(HTMLCanvasElement.prototype, "toBlob", {
    apply(native, self, [callback, ...rest]) {
      native.call(self, (blob) => (end(), callback(blob)), ...rest);
      const end = begin();
    },
  });
  for (const { prototype } of [MessagePort, BroadcastChannel]) after(prototype, "postMessage", () => begin()());
  // A wrapper around the window's `postMessage` would change the `source` of a message.
  addEventListener("message", () => begin()(), true);

  const giveUp = () => (unpredictable = true);
  for (const name of UNPREDICTABLE) after(window, name, giveUp);
  after(window.ServiceWorker?.prototype, "postMessage", giveUp);
  after(window.ServiceWorkerContainer?.prototype, "register", giveUp);
  for (const name of ["getCurrentPosition", "watchPosition"]) after(Geolocation.prototype, name, giveUp);
  after(HTMLMediaElement.prototype, "play", giveUp);
  addEventListener("play", giveUp, true);

  // A navigation or a popup is under way before Playwright reports its request.
  const leaving = () => (leavingSince = now());
  after(window, "open", leaving);
  addEventListener("beforeunload", leaving);
  addEventListener("submit", ({ target }) => target.hasAttribute?.("target") && leaving(), true);
  addEventListener("click", (event) => event.composedPath().some((node) => node.matches?.("a[target]")) && leaving(), true);

  addEventListener("scroll", () => (lastActivity = now()), true);
  const observer = new MutationObserver(() => (lastActivity = lastMutation = now()));
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });

  // Trailblaze turns CSS animations off, and refuses passkey prompts.
  const still = new CSSStyleSheet();
  still.replaceSync(`*, ::before, ::after {
    animation-duration: 0s !important; animation-delay: 0s !important;
    transition-duration: 0s !important; transition-delay: 0s !important; }`);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, still];
  for (const name of navigator.credentials ? ["get", "create"] : []) {
    const native = navigator.credentials[name].bind(navigator.credentials);
    navigator.credentials[name] = (options) =>
      options?.publicKey ? Promise.reject(new DOMException("No passkeys", "NotAllowedError")) : native(options);
  }

  const isBusyBefore = (horizon) =>
    unpredictable ||
    pending > 0 ||
    now() - lastActivity < GRACE_MS ||
    now() - leavingSince < 500 ||
    document.readyState !== "complete" ||
    [...timers.values()].some(({ due }) => due <= horizon) ||
    document.getAnimations().some((animation) => animation.playState === "running") ||
    document.querySelector("meta[http-equiv=refresh i]") !== null;

  // Says whether anything can still happen in the next `windowMs`, or with `quietMs`, until the last
  // mutation is that old.
  window[Symbol.for("trailblaze-lsp.look")] = ({ windowMs, quietMs, disturbed }) => {
    if (disturbed) lastActivity = now();
    for (const timer of timers.values()) {
      const late = now() - GRACE_MS - timer.due;
      if (timer.period && late > 0) timer.due += Math.ceil(late / timer.period) * timer.period;
    }
    const leftMs = Math.min(windowMs, lastMutation + (quietMs ?? Infinity) - now());
    return { leftMs, busy: isBusyBefore(now() + leftMs) };
  };
})();
