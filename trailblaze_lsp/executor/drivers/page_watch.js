// Runs in every frame before its own scripts, and notes whatever could still change the page.
(() => {
  const now = performance.now.bind(performance);
  const setTimer = setTimeout.bind(window);
  // Work that is queued where we cannot see it, such as a framework's render, shows within this.
  const GRACE_MS = 20;
  // For each timer, when it will next fire.
  const timers = new Map();
  let callbacks = 0;
  let lastMutation = now();
  let lastActivity = now();
  // A socket or a worker can speak at any time, so a page with one gets its full waits.
  let unpredictable = false;
  let leavingSince = -Infinity;

  function after(name, note) {
    const native = window[name];
    if (!native) return;
    const observed = (result, args) => (note(result, args, native), result);
    window[name] = new Proxy(native, {
      apply: (target, self, args) => observed(Reflect.apply(target, self, args), args),
      construct: (target, args, self) => observed(Reflect.construct(target, args, self), args),
    });
  }

  after("setTimeout", (id, [, delay]) => {
    const due = now() + (Number(delay) || 0);
    timers.set(id, () => due);
    setTimer(() => timers.delete(id) && (lastActivity = now()), delay);
  });
  after("setInterval", (id, [, delay]) => {
    const [start, period] = [now(), Math.max(Number(delay) || 0, 1)];
    timers.set(id, () => start + period * Math.max(Math.ceil((now() - GRACE_MS - start) / period), 1));
  });
  for (const name of ["clearTimeout", "clearInterval"]) after(name, (_, [id]) => timers.delete(id));
  for (const name of ["requestAnimationFrame", "requestIdleCallback"]) {
    after(name, (_id, _args, native) => {
      callbacks++;
      native.call(window, () => (callbacks--, (lastActivity = now())));
    });
  }
  for (const name of ["WebSocket", "EventSource", "Worker", "SharedWorker"]) {
    after(name, () => (unpredictable = true));
  }
  // A navigation or a popup is under way before Playwright reports its request.
  const leaving = () => (leavingSince = now());
  after("open", leaving);
  addEventListener("beforeunload", leaving);
  addEventListener("submit", ({ target }) => target.hasAttribute?.("target") && leaving(), true);
  addEventListener("click", (event) => event.composedPath().some((node) => node.matches?.("a[target]")) && leaving(), true);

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
    callbacks > 0 ||
    now() - lastActivity < GRACE_MS ||
    now() - leavingSince < 500 ||
    document.readyState !== "complete" ||
    [...timers.values()].some((next) => next() <= horizon) ||
    document.getAnimations().some((animation) => animation.playState === "running") ||
    document.querySelector("meta[http-equiv=refresh i]");

  // Waits out the window, or until nothing can happen in it. Gives the last mutation's age.
  window[Symbol.for("trailblaze-lsp.idle")] = async ([windowMs, disturbed]) => {
    const horizon = now() + windowMs;
    if (disturbed) lastActivity = now();
    while (now() < horizon && isBusyBefore(horizon)) await new Promise((wake) => setTimer(wake, 5));
    return now() - lastMutation;
  };
})();
