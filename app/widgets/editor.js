// A textarea lies over a copy of its text, and the copy carries the highlights.
// The same box, with one line and nothing under it, holds the answer.
const [PAUSE_MS, AGAIN_MS] = [350, 4000];
const UNSAVED = "Not saved yet. It is kept in this browser.";

// Marks are counted in code points of the saved text. Those clear of the typing move with it.
function paint(editor) {
  const [now, saved] = [Array.from(editor.area.value), Array.from(editor.data.text)];
  let [head, tail] = [0, 0];
  const shortest = Math.min(now.length, saved.length);
  while (head < shortest && now[head] === saved[head]) head++;
  while (tail < shortest - head && now.at(-1 - tail) === saved.at(-1 - tail)) tail++;
  const marks = editor.data.marks.flatMap(({ span: [start, end], ...mark }) => {
    const shift = end <= head ? 0 : start >= saved.length - tail ? now.length - saved.length : null;
    return shift === null ? [] : [{ ...mark, start: start + shift, end: end + shift }];
  });
  const cuts = [...new Set([0, now.length, ...marks.flatMap((mark) => [mark.start, mark.end])])];
  const spans = cuts.sort((a, b) => a - b).map((start, n) => {
    const over = marks.filter((mark) => mark.start <= start && start < mark.end);
    const kinds = over.map((mark) => mark.kind).join(" ");
    const span = make("span", kinds, now.slice(start, cuts[n + 1]).join(""));
    const opening = over.find((mark) => mark.number && mark.start === start);
    if (opening) span.dataset.number = opening.number;
    return span;
  });
  editor.behind.replaceChildren(...spans, "\u200b");
  const waiting = editor.isLate ? UNSAVED : "Saving…";
  editor.state.textContent = editor.area.value === editor.data.text ? "Saved" : waiting;
}

function offerTies(editor) {
  const { area, data } = editor;
  if (data.oneLine) return;
  const words = area.value.slice(area.selectionStart, area.selectionEnd).trim();
  const button = (label, clue, title = "") => {
    const element = Object.assign(make("button", "", label), { title });
    element.onmousedown = (event) => event.preventDefault();
    element.onclick = () => {
      send(editor);
      editor.trigger("tie", { words, clue });
      area.selectionStart = area.selectionEnd;
      offerTies(editor);
    };
    return element;
  };
  const offers = words
    ? [
        make("span", "", "These words are"),
        button("a new clue", ""),
        ...data.clues.map((clue, n) => button(`clue ${n + 1}`, clue.id, clue.text)),
      ]
    : [make("span", "", "Select words to make them a clue.")];
  editor.under.replaceChildren(...offers, editor.state);
}

// What is sent over a dead connection is lost, so it is sent again until the server shows it back.
function send(editor, again = false) {
  clearTimeout(editor.timer);
  const text = editor.area.value;
  if (!again && text === (editor.sent.at(-1) ?? editor.data.text)) return;
  editor.report("typed", { text, bases: [editor.data.text, ...editor.sent], at: Date.now() });
  if (text !== editor.sent.at(-1)) editor.sent.push(text);
  clearTimeout(editor.retry);
  editor.retry = setTimeout(() => {
    if (!editor.sent.length || !editor.area.isConnected) return;
    editor.isLate = true;
    paint(editor);
    send(editor, true);
  }, AGAIN_MS);
}

// Streamlit's dialog about a lost connection would take the keyboard in mid-sentence.
function keepFocus(editor) {
  if (document.querySelector('[data-test-connection-state="CONNECTED"]')) return;
  const close = document.querySelector('[role="dialog"] button[aria-label="Close"]');
  if (!close) return;
  close.click();
  editor.isLate = true;
  paint(editor);
  setTimeout(() => editor.area.focus());
}

function build(parent, data) {
  const editor = { data, sent: [], area: make("textarea", ""), behind: make("div", "behind") };
  Object.assign(editor, { under: make("div", "under"), state: make("span", "state") });
  const { area } = editor;
  Object.assign(area, { ariaLabel: data.label, placeholder: data.placeholder });
  editor.behind.ariaHidden = "true";
  // What was typed but never reached the server waits in this browser, and outlives the tab.
  // It is dropped if the question has since been changed from elsewhere.
  const [typed, ...bases] = JSON.parse(localStorage.getItem(data.key) ?? "[]");
  area.value = bases.includes(data.text) ? typed : data.text;
  area.oninput = () => {
    const known = [area.value, editor.data.text, ...editor.sent];
    localStorage.setItem(data.key, JSON.stringify(known));
    paint(editor);
    offerTies(editor);
    clearTimeout(editor.timer);
    editor.timer = setTimeout(() => send(editor), PAUSE_MS);
  };
  area.onblur = () => {
    send(editor);
    keepFocus(editor);
  };
  area.onkeydown = (event) => {
    event.stopPropagation(); // The page's one-key shortcuts cannot see that this is a text box.
    if (!data.oneLine || event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    send(editor);
  };
  for (const leaving of ["popstate", "pagehide"]) {
    addEventListener(leaving, () => area.isConnected && send(editor), { capture: true });
  }
  area.onselect = area.onkeyup = area.onmouseup = () => offerTies(editor);
  parent.append(make("div", data.oneLine ? "box line" : "box", editor.behind, area));
  if (!data.oneLine) parent.append(editor.under);
  editor.timer = setTimeout(() => send(editor), PAUSE_MS);
  return editor;
}

function draw({ data, parentElement, setStateValue, setTriggerValue }) {
  const editor = (parentElement.editor ??= build(parentElement, data));
  Object.assign(editor, { report: setStateValue, trigger: setTriggerValue });
  const echo = editor.sent.lastIndexOf(data.text);
  if (echo >= 0) editor.sent.splice(0, echo + 1);
  else if (data.text !== editor.data.text) [editor.area.value, editor.sent] = [data.text, []];
  editor.data = data;
  editor.isLate &&= echo < 0 && editor.sent.length > 0;
  if (editor.area.value === data.text) localStorage.removeItem(data.key);
  paint(editor);
  offerTies(editor);
}
