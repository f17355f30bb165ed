// Told where its server is, Streamlit connects at once, and does not first try the screen's address.
window.__streamlit = {
  BACKEND_BASE_URL: location.origin,
  HOST_CONFIG: { allowedOrigins: ["https://nobody.invalid"], useExternalAuthToken: false },
};
addEventListener("DOMContentLoaded", () => {
  const [always, soon] = window.elementScripts;
  const load = (script) => import(script).catch(() => {});
  always.forEach(load);
  setTimeout(() => soon.forEach(load), 700);
});
// This is for `typed_text.js`, and is here because it must come before Streamlit's own listener.
addEventListener("popstate", (event) => window.saveBeforeLeaving?.(event));
// The box in a container with the key "focus" takes the keyboard when it appears.
new MutationObserver(() => {
  const box = document.querySelector(".st-key-focus input:enabled");
  if (!box || box.wasFocused) return;
  box.wasFocused = true;
  box.focus({ preventScroll: true });
}).observe(document, { childList: true, subtree: true });
// The vote is at the foot of Verify, so the next question must be scrolled back to its start.
let questionUnderReview;
new MutationObserver(() => {
  const id = document.querySelector(".st-key-under-review [data-question]")?.dataset.question;
  if (!id || id === questionUnderReview) return;
  questionUnderReview = id;
  document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
}).observe(document, { childList: true, subtree: true });
