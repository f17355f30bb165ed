// Text that was typed into a form and not yet sent outlives a reload, for this tab and person only.
// So does text in a field whose key starts with "kept".
(() => {
  const FIELDS = ':is([data-testid="stForm"], [class*="st-key-kept"]) :is(input[type="text"], textarea)';
  const first = new WeakMap();
  const slot = (field) => {
    const key = field.closest('[class*="st-key-"]')?.className.match(/st-key-\S+/);
    return JSON.stringify([window.unsentOf, key, field.ariaLabel]);
  };
  const restore = (field, text) => {
    Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), "value").set.call(field, text);
    field.dispatchEvent(new Event("input", { bubbles: true }));
    setTimeout(() => field.dispatchEvent(new FocusEvent("focusout", { bubbles: true })));
  };
  const look = () => {
    if (!window.unsentOf) return;
    for (const field of document.querySelectorAll(FIELDS)) {
      if (field.role === "combobox") continue;
      if (!first.has(field)) {
        first.set(field, field.value);
        const [over, text] = JSON.parse(sessionStorage.getItem(slot(field))) ?? [];
        if (over === field.value && text) restore(field, text);
      } else if (!field.value) {
        sessionStorage.removeItem(slot(field)); // emptied, by hand or because it was sent
        first.set(field, "");
      }
    }
  };
  document.addEventListener("input", ({ target }) => {
    if (!target.matches?.(FIELDS) || target.role === "combobox") return;
    if (!first.has(target)) first.set(target, "");
    const [over] = JSON.parse(sessionStorage.getItem(slot(target))) ?? [first.get(target)];
    sessionStorage.setItem(slot(target), JSON.stringify([over, target.value]));
  });
  new MutationObserver(look).observe(document, { childList: true, subtree: true });
  setInterval(look, 300);
  addEventListener("pagehide", look); // A reload may come before the next look.
})();
