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
