// Each row keeps its elements from one drawing to the next, so that typing in it is not disturbed.
const TYPING_PAUSE_MS = 700;

function actionButton(list, row, label, className = "", text = label) {
  const button = make("button", className, text);
  button.onclick = (event) => {
    event.stopPropagation();
    button.closest("[popover]")?.hidePopover();
    if (event.detail < 2) list.send([row.id, label]);
  };
  return button;
}

function menuOf(list, row) {
  const menu = make("div", "menu", ...row.menu.map((label) => actionButton(list, row, label)));
  menu.popover = "auto";
  const opener = make("button", "more", "⋯");
  opener.ariaLabel = "More";
  opener.popoverTargetElement = menu;
  opener.onclick = (event) => {
    event.stopPropagation();
    const { right, top, bottom } = opener.getBoundingClientRect();
    const opensUp = bottom + 30 * row.menu.length > innerHeight && top > innerHeight - bottom;
    menu.style.inset = opensUp
      ? `auto ${innerWidth - right}px ${innerHeight - top}px auto`
      : `${bottom}px ${innerWidth - right}px auto auto`;
  };
  return row.menu.length ? [opener, menu] : [];
}

function tagOf(list, row, { text, tone, hint, acts }) {
  const className = tone === null ? "count" : `tag ${tone}`;
  const tag = acts ? actionButton(list, row, text, className) : make("span", className, text);
  tag.title = hint;
  return tag;
}

// The server tidies a row's words, so they are left alone for as long as somebody types in them.
function fieldOf(item, id) {
  const { words } = item;
  return new TypedField({
    name: id,
    element: words,
    pause: TYPING_PAUSE_MS,
    read: () => words.textContent.trim() || item.field.base.trim(), // Emptying changes nothing.
    write: (text) => words.textContent === text || (words.textContent = text),
    shownAs: (text) => text.trim(),
    isHeld: () => item.isBeingTyped,
  });
}

function newItem(list, id) {
  const item = make("li", "");
  const words = Object.assign(make("span", "words"), { spellcheck: false });
  Object.assign(item, { words, marker: make("span", "marker"), side: make("span", "side") });
  item.below = make("div", "below");
  item.field = fieldOf(item, id);
  item.append(item.marker, words, item.side, item.below);
  item.onclick = () => item.row.selected || list.send([item.row.id, ""]);
  words.oninput = () => {
    item.isBeingTyped = true;
    item.field.typed();
  };
  words.onblur = () => {
    item.isBeingTyped = false;
    item.field.send();
    item.field.showStored();
  };
  words.onkeydown = (event) => {
    event.stopPropagation(); // The page's one-key shortcuts cannot see that this is a text box.
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    words.blur();
  };
  return item;
}

function update(list, item, row) {
  item.row = row;
  const { field } = item;
  if (field.isRefused && !field.sent.length && !item.isBeingTyped) field.dropRefused();
  const drawn = JSON.stringify({ ...row, text: "" });
  if (item.drawn === drawn) return;
  item.drawn = drawn;
  item.className = `${row.kind} ${row.selected ? "selected" : ""}`;
  item.style.setProperty("--depth", row.depth);
  item.marker.textContent = row.number || "";
  item.words.contentEditable = row.editable ? "plaintext-only" : "false";
  item.words.role = row.editable ? "textbox" : null;
  item.words.ariaLabel = row.editable ? (row.number ? `Clue ${row.number}` : "Name") : null;
  item.side.replaceChildren(...row.tags.map((tag) => tagOf(list, row, tag)), ...menuOf(list, row));
  item.below.replaceChildren(
    ...(row.detail ? [make("span", "note", row.detail)] : []),
    ...row.findings.map((tag) => tagOf(list, row, tag)),
    ...row.buttons.map((label) => actionButton(list, row, label)),
  );
}

function draw({ data, parentElement, setStateValue }) {
  const list = (parentElement.list ??= parentElement.appendChild(make("ul", "")));
  list.ariaLabel = "Trail";
  sender(list, setStateValue);
  const known = new Map([...list.children].map((item) => [item.row.id, item]));
  const items = data.rows.map((row) => {
    const item = known.get(row.id) ?? newItem(list, row.id);
    item.field.receive(row.text, data.typing, list, setStateValue);
    update(list, item, row);
    return item;
  });
  known.forEach((item) => items.includes(item) || item.remove());
  items.forEach((item, n) => list.children[n] === item || list.insertBefore(item, list.children[n]));
}
