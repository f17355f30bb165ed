// Turns what is selected into a span of the text, and offers things to do with it.
const LONGEST_NAME = 8; // words, or twice as many Chinese or Japanese characters
const EXTENSIONS = {
  ArrowLeft: ["left", "word"],
  ArrowRight: ["right", "word"],
  ArrowUp: ["backward", "line"],
  ArrowDown: ["forward", "line"],
};

// Safari reports the Enter that ends a composition only by its key code.
function isComposing(event) {
  return event.isComposing || event.keyCode === 229;
}

// This only shows what will be taken. The server's rules for quotes have the last word.
function wholeWords(text, span) {
  const isInside = (at) => {
    const around = `${text.slice(Math.max(at - 2, 0), at)}|${text.slice(at, at + 2)}`;
    const shape = around.replace(/[\p{L}\p{M}]/gu, (letter) => (UNSPACED.test(letter) ? "_" : "a"));
    return /[a\d](?:\||['’‐-]\||\|['’‐-])[a\d]|\d(?:[.,:/]\||\|[.,:/])\d|\d\|%/.test(shape);
  };
  let [start, end] = trimmed(text, ...span);
  if (start === end) return null;
  while (start > 0 && isInside(start)) start--;
  while (end < text.length && isInside(end)) end++;
  return /[\p{L}\p{N}]/u.test(text.slice(start, end)) ? [start, end] : null;
}

function offsetAt(ui, node, offset) {
  if (node.parentElement?.matches(".piece")) return node.parentElement.start + offset;
  const point = new Range();
  point.setStart(node, offset);
  const all = ui.paper.querySelectorAll(".piece");
  const before = countWhile(all, (piece) => point.comparePoint(piece.firstChild, 0) < 0);
  return before ? all[before - 1].start + all[before - 1].firstChild.length : (all[0]?.start ?? 0);
}

function selectedSpan(ui) {
  const root = ui.frame.getRootNode();
  const selection = root.getSelection?.() ?? getSelection();
  const range =
    root.getSelection || !selection.getComposedRanges
      ? selection.rangeCount && selection.getRangeAt(0)
      : selection.getComposedRanges({ shadowRoots: [root] })[0];
  if (!range || range.collapsed) return null;
  if (![range.startContainer, range.endContainer].some((node) => ui.paper.contains(node))) return null;
  // A drag that leaves the text takes what is drawn up to that edge.
  const edge = (node, offset, outside) =>
    ui.paper.contains(node) ? offsetAt(ui, node, offset) : offsetAt(ui, ui.paper, outside);
  return wholeWords(ui.doc.text, [
    edge(range.startContainer, range.startOffset, 0),
    edge(range.endContainer, range.endOffset, ui.paper.childNodes.length),
  ]);
}

// Makes a span the selection, or with null ends the selection.
function choose(ui, span, { isOnPage = false } = {}) {
  if (!span && ui.chosen && ui.frame.getRootNode().activeElement === ui.scroller) {
    getSelection().removeAllRanges();
  }
  const wasPainted = ui.isChosenPainted;
  Object.assign(ui, { chosen: span, asking: null, isChosenPainted: false });
  if (wasPainted) repaint(ui);
  else if (!isOnPage) showChosen(ui);
  drawToolbar(ui);
}

// The browser drops its selection when the keyboard goes elsewhere, so ours is then painted.
function paintChosen(ui) {
  if (!ui.chosen || !ui.data.offers.length) return;
  ui.isChosenPainted = true;
  repaint(ui);
}

// The browser's selection is set only while the text has the keyboard, so no typing is disturbed.
function showChosen(ui) {
  if (!ui.chosen || ui.frame.getRootNode().activeElement !== ui.scroller) return;
  const range = rangeOf(ui, ui.chosen);
  const start = [range.startContainer, range.startOffset];
  getSelection().setBaseAndExtent(...start, range.endContainer, range.endOffset);
}

function offersFor(ui) {
  if (!ui.chosen) return [];
  const words = ui.doc.text.slice(...ui.chosen).slice(0, 500);
  const unspaced = Array.from(words).filter((letter) => UNSPACED.test(letter)).length;
  const isShort = words.split(/\s+/).length <= LONGEST_NAME && unspaced <= 2 * LONGEST_NAME;
  return ui.data.offers.filter((offer) => !offer.forNames || isShort);
}

function send(ui, offer, typed) {
  ui.send({ offer: offer.label, span: ui.chosen.map(ui.doc.toPoints), typed });
  ui.scroller.focus({ preventScroll: true });
  choose(ui, null);
}

function take(ui, offer) {
  if (!ui.chosen) return; // the second half of a double click
  if (!offer.asks) return send(ui, offer, "");
  const box = Object.assign(make("input", ""), { placeholder: offer.asks, ariaLabel: offer.asks });
  box.onkeydown = (event) => {
    if (isComposing(event)) return;
    if (event.key === "Enter" && ui.asking) send(ui, offer, box.value);
    if (event.key !== "Escape") return;
    event.preventDefault();
    ui.scroller.focus({ preventScroll: true });
    choose(ui, ui.chosen);
  };
  const submit = Object.assign(make("button", "", offer.label, keyCap("↵")), {
    onclick: () => ui.asking && send(ui, offer, box.value),
  });
  ui.asking = box;
  ui.toolbar.replaceChildren(box, submit);
  askAbout(ui, ui.chosen);
}

function keyCap(key) {
  return Object.assign(make("kbd", "", key), { ariaHidden: "true" });
}

function drawToolbar(ui) {
  if (ui.asking) return;
  const buttons = offersFor(ui).map((offer) => {
    const button = make("button", "", offer.label, ...(offer.key ? [keyCap(offer.key)] : []));
    return Object.assign(button, { onclick: () => take(ui, offer), ariaKeyShortcuts: offer.key });
  });
  ui.toolbar.replaceChildren(...buttons);
  ui.toolbar.hidden = !buttons.length;
  placeToolbar(ui);
}

// The toolbar goes under the selection, or over it if there is no room, and never out of sight.
function placeToolbar(ui) {
  if (ui.toolbar.hidden) return;
  const box = rangeOf(ui, ui.chosen).getBoundingClientRect();
  const [frame, view] = [ui.frame, ui.scroller].map((element) => element.getBoundingClientRect());
  const { offsetWidth: width, offsetHeight: height } = ui.toolbar;
  const within = (value, least, most) => Math.max(Math.min(value, most), least);
  const top = box.bottom + height + 16 < view.bottom ? box.bottom + 8 : box.top - height - 8;
  const left = (box.left + box.right - width) / 2;
  ui.toolbar.style.top = `${within(top, view.top + 4, view.bottom - height - 8) - frame.top}px`;
  ui.toolbar.style.left = `${within(left, view.left + 8, view.right - width - 16) - frame.left}px`;
}

// A plain click takes a best passage, a cell, or by its handle a whole row.
function clickedSpan(ui, target) {
  const at = target.closest(".piece")?.start;
  const best = ui.marks.find(({ kind, span }) => kind === "best" && span[0] <= at && at < span[1]);
  const span = best?.span ?? target.closest("td, th")?.words;
  return span && ui.data.offers.length ? wholeWords(ui.doc.text, span) : null;
}

function onPointerDown(ui, down) {
  const isOnScrollbar = down.target === ui.scroller;
  if (down.button || isOnScrollbar || !ui.doc) return;
  ui.isDragging = true;
  const { target } = down;
  const release = (up) => {
    listening.abort();
    // The browser ends its own selection only after this event.
    setTimeout(() => {
      ui.isDragging = false;
      const span = selectedSpan(ui) ?? (up.type === "pointerup" ? clickedSpan(ui, target) : null);
      // A stray click must not throw away what has been typed.
      if (ui.asking?.value) askAbout(ui, span ?? ui.chosen);
      else choose(ui, span, { isOnPage: !ui.data.offers.length });
    });
  };
  const listening = new AbortController();
  for (const type of ["pointerup", "pointercancel"]) {
    addEventListener(type, release, { capture: true, signal: listening.signal });
  }
  if (!ui.asking) ui.toolbar.hidden = true;
}

// Puts the open text box beside a span, and gives it the keyboard.
function askAbout(ui, span) {
  ui.chosen = span;
  ui.asking.focus({ preventScroll: true });
  paintChosen(ui);
  placeToolbar(ui);
}

function extendByKey(ui, key) {
  if (!selectedSpan(ui)) {
    const start = ui.chosen?.[0] ?? ui.doc.blocks[topBlock(ui)].start;
    getSelection().collapse(...pointAt(ui, start));
  }
  getSelection().modify("extend", ...EXTENSIONS[key]);
  choose(ui, selectedSpan(ui), { isOnPage: true });
}

function onKeyInText(ui, event) {
  if (!ui.doc || event.target === ui.asking) return;
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
  const offer = offersFor(ui).find(({ key }) => key && key.toLowerCase() === event.key.toLowerCase());
  if (event.shiftKey && event.key in EXTENSIONS && !ui.asking) extendByKey(ui, event.key);
  else if (event.key === "Escape" && ui.chosen) choose(ui, null);
  else if (offer && isPlain && !ui.asking) take(ui, offer);
  else return;
  event.preventDefault();
}

function buildSelection(ui) {
  ui.toolbar = Object.assign(make("div", "toolbar"), { role: "toolbar", hidden: true });
  ui.toolbar.ariaLabel = "Use the selection";
  ui.toolbar.onmousedown = (event) => event.target !== ui.asking && event.preventDefault();
  ui.scroller.onpointerdown = (event) => onPointerDown(ui, event);
  ui.scroller.onblur = () => paintChosen(ui);
  ui.scroller.onkeydown = ui.toolbar.onkeydown = (event) => onKeyInText(ui, event);
  // Other ways of selecting, such as touch handles and caret browsing, end with these events.
  ui.scroller.onkeyup = ui.scroller.oncontextmenu = () => {
    const span = ui.doc && !ui.asking && selectedSpan(ui);
    if (span && String(span) !== String(ui.chosen)) choose(ui, span, { isOnPage: true });
  };
  return ui.toolbar;
}
