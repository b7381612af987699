// The text that a page draws, in its frames, shadow trees and fields too. A password shows as dots.
// It throws at a frame that it may not read.
(() => {
  const texts = [];
  const fields = [];
  function read(root) {
    for (const element of root.querySelectorAll("*")) {
      if (element.matches("input:not([type=password], [type=hidden]), textarea")) {
        fields.push(element.value, element.placeholder);
      }
      if (element.shadowRoot) {
        texts.push(element.shadowRoot.textContent);
        read(element.shadowRoot);
      }
      if (element.matches("iframe, frame") && element.checkVisibility()) page(element.contentWindow.document);
    }
  }
  function page(document) {
    texts.push(document.documentElement.innerText ?? document.documentElement.textContent);
    read(document);
  }
  page(document);
  return [...texts, ...fields].join("\n");
})()
