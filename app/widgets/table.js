function cell({ text, tone, bar, action, hint }, send) {
  if (action) {
    const button = make("button", `tag ${tone}`, text);
    Object.assign(button, { title: hint, ariaLabel: hint, onclick: send });
    return make("td", "cell pressable", button);
  }
  const inside = make(tone === null ? "div" : "span", tone === null ? "" : `tag ${tone}`, text);
  if (bar !== null) {
    inside.classList.add("bar");
    inside.style.setProperty("--share", `${bar * 100}%`);
  }
  return make("td", "cell", text ? inside : "");
}

function tickBox(frame, label, rows) {
  const box = Object.assign(make("input", ""), { type: "checkbox", ariaLabel: label });
  box.onchange = () => frame.send(Object.fromEntries(rows.map((row) => [row.id, box.checked])));
  return make("label", "", box);
}

function showTicks(frame, ticks) {
  frame.querySelectorAll("td input").forEach((box, n) => (box.checked = ticks[n]));
  frame.querySelectorAll("th input").forEach((box) => (box.checked = ticks.every(Boolean)));
}

function draw({ data, parentElement, setStateValue }) {
  const frame =
    parentElement.querySelector(".frame") ?? parentElement.appendChild(make("div", "frame"));
  sender(frame, setStateValue);
  const drawn = JSON.stringify({ ...data, ticks: Boolean(data.ticks) });
  if (frame.drawn === drawn) return showTicks(frame, data.ticks);
  frame.drawn = drawn;
  frame.style.maxHeight = data.height ? `${data.height}px` : "";

  const leads = data.rows.some((row) => row.lead);
  const rows = data.rows.map((row) => {
    const title = row.title.map((piece, n) => (n % 2 ? make("mark", "", piece) : piece));
    const buttons = row.actions.map((label) => {
      const button = make("button", "", label);
      button.onclick = (event) => event.detail < 2 && frame.send(`${row.id} ${label}`);
      return button;
    });
    return make(
      "tr",
      "",
      ...(data.ticks ? [make("td", "tick", tickBox(frame, "Select", [row]))] : []),
      ...(leads ? [make("td", "lead", make("div", "", row.lead))] : []),
      make("td", "title", ...title, make("div", "note", row.detail)),
      ...row.cells.map((one, n) => cell(one, () => frame.send(`${row.id}:${n}`))),
      make("td", "actions", ...buttons),
    );
  });
  const table = make("table", "", make("tbody", "", ...rows));
  if (data.columns.length && rows.length) {
    const heads = [...(leads ? [""] : []), ...data.columns, ""].map((text) => make("th", "", text));
    heads.forEach((head) => (head.dataset.name = head.textContent));
    for (const head of heads) {
      if (Object.hasOwn(data.hints, head.textContent)) head.title = data.hints[head.textContent];
    }
    if (data.ticks) heads.unshift(make("th", "tick", tickBox(frame, "Select this page", data.rows)));
    table.prepend(make("thead", "", make("tr", "", ...heads)));
  }
  table.ariaLabel = data.name;
  frame.replaceChildren(table);
  showTicks(frame, data.ticks);
  const more = frame.more ?? parentElement.appendChild(make("div", "note"));
  frame.more = more;
  if (!data.height) return;
  requestAnimationFrame(() => {
    const hidden = frame.scrollHeight > frame.clientHeight + 4;
    more.textContent = hidden ? `${rows.length} rows: scroll for more` : "";
  });
}
