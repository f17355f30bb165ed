// A textarea lies over a copy of its text, and the copy carries the highlights.
// The same box, with one line and nothing under it, holds the answer.
const PAUSE_MS = 350;
const UNSAVED = "Not saved yet. It is kept in this browser.";

// Marks are counted in code points of the saved text. Those clear of the typing move with it.
function paint(editor) {
  const [now, saved] = [Array.from(editor.area.value), Array.from(editor.data.text)];
  const [head, tail] = sharedEnds(now, saved);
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
  const waiting = editor.field.isLate ? UNSAVED : "Saving…";
  editor.state.textContent = editor.field.isSaved ? "Saved" : waiting;
}

function offerTies(editor) {
  const { area, data } = editor;
  if (data.oneLine) return;
  const words = area.value.slice(area.selectionStart, area.selectionEnd).trim();
  const button = (label, clue, title = "") => {
    const element = Object.assign(make("button", "", label), { title });
    element.onmousedown = (event) => event.preventDefault();
    element.onclick = () => {
      editor.field.send();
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

// Streamlit's dialog about a lost connection would take the keyboard in mid-sentence.
function keepFocus(editor) {
  if (document.querySelector('[data-test-connection-state="CONNECTED"]')) return;
  const close = document.querySelector('[role="dialog"] button[aria-label="Close"]');
  if (!close) return;
  close.click();
  editor.field.isLate = true;
  paint(editor);
  setTimeout(() => editor.area.focus());
}

// Only the stretch that differs is replaced, so that the caret stays where it is.
function showText(area, text) {
  if (area.value === text) return;
  const [head, tail] = sharedEnds(area.value, text);
  area.setRangeText(text.slice(head, text.length - tail), head, area.value.length - tail);
}

function build(parent, data) {
  const editor = { area: make("textarea", ""), behind: make("div", "behind") };
  Object.assign(editor, { under: make("div", "under"), state: make("span", "state") });
  const { area } = editor;
  Object.assign(area, { ariaLabel: data.label, placeholder: data.placeholder });
  editor.behind.ariaHidden = "true";
  const field = (editor.field = new TypedField({
    name: "",
    element: area,
    pause: PAUSE_MS,
    read: () => area.value,
    write: (text) => showText(area, text),
    shownAs: (text) => text.replace(/\r\n?/g, "\n"),
    onLate: () => paint(editor),
  }));
  area.oninput = () => {
    field.typed();
    paint(editor);
    offerTies(editor);
  };
  area.onblur = () => {
    field.send();
    keepFocus(editor);
  };
  area.onkeydown = (event) => {
    event.stopPropagation(); // The page's one-key shortcuts cannot see that this is a text box.
    if (!data.oneLine || event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    field.send();
  };
  area.onselect = area.onkeyup = area.onmouseup = () => offerTies(editor);
  parent.append(make("div", data.oneLine ? "box line" : "box", editor.behind, area));
  if (!data.oneLine) parent.append(editor.under);
  return editor;
}

function draw({ data, parentElement, setStateValue, setTriggerValue }) {
  const editor = (parentElement.editor ??= build(parentElement, data));
  Object.assign(editor, { data, trigger: setTriggerValue });
  editor.field.receive(data.text, data.typing, editor, setStateValue);
  paint(editor);
  offerTies(editor);
}
