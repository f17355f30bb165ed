// Has the server make the file. Returns the reason if it could not, and otherwise nothing.
async function prepare(url) {
  const reply = await fetch(url, { method: "POST" }).catch(() => null);
  if (!reply) return "The app cannot be reached. Try again.";
  if (reply.status === 404) return "This download is no longer on offer. Reload the page.";
  return reply.ok ? "" : await reply.text();
}

function draw({ data, parentElement }) {
  if (!parentElement.ui) {
    parentElement.ui = [make("button", ""), make("div", "refused")];
    parentElement.append(...parentElement.ui);
  }
  const [button, problem] = parentElement.ui;
  const icon = Object.assign(make("span", "icon"), { ariaHidden: "true" });
  button.replaceChildren(icon, make("span", "", data.label));
  button.className = data.hasIcon ? `${data.kind} with-icon` : data.kind;
  button.title = data.tooltip;
  button.onclick = async () => {
    button.disabled = true;
    problem.textContent = await prepare(data.url);
    button.disabled = false;
    if (!problem.textContent) Object.assign(make("a", ""), { href: data.url, download: "" }).click();
  };
}
