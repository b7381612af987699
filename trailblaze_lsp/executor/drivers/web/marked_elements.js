// Every element with an id or a test id, as [role, box, css, test ids, text], and the passwords typed.
(top) => {
  const roles = {
    a: "link", button: "button", textarea: "textbox", select: "combobox", option: "option", img: "img", svg: "img",
    nav: "navigation", main: "main", header: "banner", footer: "contentinfo", aside: "complementary", form: "form",
    dialog: "dialog", section: "region", article: "article", ul: "list", ol: "list", li: "listitem", p: "paragraph",
    table: "table", tr: "row", td: "cell", th: "columnheader", output: "status", progress: "progressbar",
    fieldset: "group", details: "group",
  };
  const inputs = {
    checkbox: "checkbox", radio: "radio", range: "slider", number: "spinbutton", search: "searchbox",
    button: "button", submit: "button", reset: "button", image: "button", file: "button",
  };
  const roleOf = (element, tag) =>
    element.getAttribute("role") ||
    (tag === "input" ? (inputs[element.type] ?? "textbox") : /^h[1-6]$/.test(tag) ? "heading" : roles[tag]);
  const marked = [];
  const passwords = [];
  (function read(root) {
    for (const element of root.querySelectorAll("*")) {
      if (element.shadowRoot) read(element.shadowRoot);
      if (element.matches("input[type=password]") && element.value) passwords.push(element.value);
      const id = element.getAttribute("id");
      const testIds = ["data-testid", "data-test-id"].map((name) => [name, element.getAttribute(name)]).filter(([, value]) => value);
      if (!id && !testIds.length) continue;
      const { x, y, width, height } = element.getBoundingClientRect();
      // Cut short, a text could hold part of a secret that nothing recognises.
      const text = width && !element.childElementCount && element.textContent.length < 200 && element.textContent.trim();
      marked.push([
        roleOf(element, element.localName) ?? null,
        [x, y, width, height].map(Math.round),
        id ? `#${CSS.escape(id)}` : null,
        Object.fromEntries(testIds),
        text || null,
      ]);
    }
  })(top.ownerDocument);
  return JSON.stringify([marked, passwords]);
}
