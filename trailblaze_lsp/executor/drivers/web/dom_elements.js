// The visible elements as [role, name, id, test id], with the role and name that Trailblaze guesses.
() => {
  const roles = {
    A: "link", BUTTON: "button", INPUT: "textbox", TEXTAREA: "textbox", SELECT: "combobox", IMG: "img",
    NAV: "navigation", MAIN: "main", HEADER: "banner", FOOTER: "contentinfo", ASIDE: "complementary",
    FORM: "form", DIALOG: "dialog", SECTION: "region", UL: "list", OL: "list", LI: "listitem",
    TABLE: "table", TR: "row", TD: "cell", TH: "columnheader",
  };
  const found = [];
  for (const element of document.querySelectorAll("*")) {
    const role = element.getAttribute("role") || (/^H[1-6]$/.test(element.tagName) ? "heading" : roles[element.tagName]);
    if (!role) continue;
    const { width, height } = element.getBoundingClientRect();
    if (!width || !height || getComputedStyle(element).visibility === "hidden") continue;
    const texts = [...element.childNodes].filter((child) => child.nodeType === Node.TEXT_NODE);
    const ownText = texts.map((child) => child.data.trim()).join("").slice(0, 100);
    const [label, id, ...testIds] = ["aria-label", "id", "data-testid", "data-test-id"].map((name) => element.getAttribute(name));
    found.push([role, label || ownText || null, id || null, testIds.find(Boolean) ?? null]);
  }
  return JSON.stringify(found);
}
