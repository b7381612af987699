// Outlines and picking. An outline is a finished animation, so the DOM and its layout stay as they are.
(top, [action, argument]) => {
  const state = (window[Symbol.for("trailblaze-lsp.overlay")] ??= { outlines: [] });
  const CONTROLS = "a[href], button, input, select, textarea, summary, [role=button], [role=link], [role=tab], " +
    "[role=menuitem], [role=option], [role=checkbox], [role=radio], [role=switch]";
  const boxOf = (element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x, y, width, height].map(Math.round);
  };
  const within = (root) => [...root.querySelectorAll("*")].flatMap((e) => (e.shadowRoot ? [e, ...within(e.shadowRoot)] : e));

  function outline(elements) {
    for (const animation of state.outlines) animation.cancel();
    const look = { outline: "3px solid #e91e63", outlineOffset: "-1px" };
    state.outlines = elements.map((element) => element.animate([look, look], { fill: "forwards" }));
  }

  // The control that was meant, else the nearest element that is more than a part of a line.
  function meant(event) {
    const path = event.composedPath().filter((node) => node instanceof Element);
    const control = path.find((element) => element.matches(CONTROLS) || element.control);
    const isWhole = (e) => e.matches("[id], [data-testid], [data-test-id], [role], img") || getComputedStyle(e).display !== "inline";
    return control ? (control.control ?? control) : (path.find(isWhole) ?? path[0]);
  }

  function pathOf(element) {
    const parent = element.parentElement;
    if (!parent || element === document.body) return CSS.escape(element.localName);
    const alike = [...parent.children].filter((other) => other.localName === element.localName);
    const place = alike.length > 1 ? `:nth-of-type(${alike.indexOf(element) + 1})` : "";
    return `${pathOf(parent)} > ${CSS.escape(element.localName)}${place}`;
  }

  function stop() {
    state.picking?.abort();
    state.picking = state.picked = null;
    outline([]);
  }

  function start() {
    stop();
    const options = { capture: true, signal: (state.picking = new AbortController()).signal };
    addEventListener("pointermove", (event) => state.picked || outline([meant(event)]), options);
    for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick", "keydown"]) {
      addEventListener(type, (event) => {
        if (type === "keydown" && event.key !== "Escape") return;
        event.preventDefault();
        event.stopImmediatePropagation();
        if (type === "keydown") return stop();
        // A disabled control gets no click.
        if (type === "click" || (type === "pointerup" && meant(event).matches(":disabled"))) state.picked ??= meant(event);
      }, options);
    }
  }

  return {
    start,
    stop,
    outline: () => outline([top]),
    outlineBoxes: () => outline(within(document).filter((element) => argument.includes(boxOf(element).join()))),
    clear: () => outline([]),
    isPicked: () => top === state.picked,
    poll: () =>
      state.picked
        ? { box: boxOf(state.picked), text: state.picked.innerText ?? "", css: pathOf(state.picked) }
        : Boolean(state.picking),
  }[action]();
}
