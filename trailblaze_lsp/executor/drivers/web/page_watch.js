// Runs in every frame before its own scripts, and notes whatever could still change the page.
(() => {
  const now = performance.now.bind(performance);
  const setTimer = setTimeout.bind(window);
  // Work that is queued where we cannot see it, such as a framework's render, shows within this.
  const GRACE_MS = 20;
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

  const track = (id, delay, period) => timers.set(id, { setAt: now(), due: now() + delay, period, saved: 0 });
  after("setTimeout", (id, [, delay]) => {
    track(id, Number(delay) || 0);
    setTimer(() => timers.delete(id) && (lastActivity = now()), delay);
  });
  after("setInterval", (id, [, delay]) => {
    const period = Math.max(Number(delay) || 0, 1);
    track(id, period, period);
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
    callbacks > 0 ||
    now() - lastActivity < GRACE_MS ||
    now() - leavingSince < 500 ||
    document.readyState !== "complete" ||
    [...timers.values()].some(({ due }) => due <= horizon) ||
    document.getAnimations().some((animation) => animation.playState === "running") ||
    document.querySelector("meta[http-equiv=refresh i]") !== null;

  // By Trailblaze's clock a timer is due sooner, by the waiting that we have saved since it was set.
  // Gives how much of that must now be waited after all, to see the timers due in this window.
  function repay(horizon) {
    const all = [...timers.values()];
    const isDue = ({ due, saved }) => due - saved <= horizon;
    const upcoming = all.filter((timer) => !isDue(timer));
    // Waiting must not set off a younger timer that Trailblaze would not have reached yet.
    const isSafe = (debt) => upcoming.every(({ due, saved }) => due - Math.max(saved, debt) > horizon);
    const debts = all.filter((timer) => isDue(timer) && timer.due > horizon).map(({ due }) => due - horizon + 2 * GRACE_MS);
    const debt = Math.max(0, ...debts.filter(isSafe));
    for (const timer of all) timer.saved = Math.max(timer.saved - debt, 0);
    return debt;
  }

  // Says whether anything can still happen in the next `windowMs`.
  window[Symbol.for("trailblaze-lsp.look")] = ({ windowMs, disturbed, savings }) => {
    if (disturbed) lastActivity = now();
    for (const timer of timers.values()) {
      for (const [savedMs, agoMs] of savings) if (timer.setAt < now() - agoMs) timer.saved += savedMs;
      const late = now() - GRACE_MS - timer.due;
      if (timer.period && late > 0) {
        Object.assign(timer, { due: timer.due + Math.ceil(late / timer.period) * timer.period, saved: 0 });
      }
    }
    const owedMs = repay(now() + windowMs);
    return { owedMs, busy: isBusyBefore(now() + windowMs + owedMs), quietMs: now() - lastMutation };
  };
})();
