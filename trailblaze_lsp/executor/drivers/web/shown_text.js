// Whatever can be read in this frame: its text and its fields, but for passwords.
() => {
  const texts = [document.documentElement?.innerText];
  const read = (root) => {
    for (const element of root.querySelectorAll("*")) {
      if (typeof element.value === "string" && !/^(password|hidden)$/.test(element.type)) texts.push(element.value);
      if (!element.shadowRoot) continue;
      texts.push(element.shadowRoot.textContent);
      read(element.shadowRoot);
    }
  };
  read(document);
  return texts.join("\n");
}
