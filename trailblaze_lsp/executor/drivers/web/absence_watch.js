// Looks at every change until stopped. `look` gives "anchor" if that was ever hidden, or "text" if
// the text ever showed.
(anchor, text) => {
  const tidy = (words) => (words ?? "").split(/\s+/).filter(Boolean).join(" ");
  const isShown = (element) => {
    const { width, height } = element.getBoundingClientRect();
    return width > 0 && height > 0 && getComputedStyle(element).visibility !== "hidden";
  };
  const watch = { fault: null, stop: () => changes.disconnect() };

  function holdsText(root) {
    changes.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    return [...root.querySelectorAll("*")].some(
      (element) =>
        (tidy(element.innerText) === tidy(text) && isShown(element)) || (element.shadowRoot && holdsText(element.shadowRoot)),
    );
  }
  watch.look = () => (watch.fault ??= !isShown(anchor) ? "anchor" : holdsText(document) ? "text" : null);
  const changes = new MutationObserver(watch.look);
  watch.look();
  return watch;
}
