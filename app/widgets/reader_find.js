// Finds words in the whole text, whatever their case, accents, width or white space.
const PLAIN = { ø: "o", ł: "l", đ: "d", ı: "i", æ: "ae", œ: "oe", ß: "ss", ς: "σ" };
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]/u;
const foldedLetters = new Map();

function foldLetter(letter) {
  if (!foldedLetters.has(letter)) {
    const bare = letter.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f\xad\u200b-\u200d]/g, "");
    const plain = bare.replace(/[‐-―−]/, "-").replace(/[‘’ʼ]/, "'").replace(/[“”„]/, '"');
    foldedLetters.set(letter, PLAIN[plain] ?? plain.normalize("NFC"));
  }
  return foldedLetters.get(letter);
}

// Returns the folded text, and a function from an offset in it to one in the original.
function fold(original) {
  const shifts = [[0, 0]];
  const text = original.replace(/[^\0-\x7f\u4e00-\u9fff]/gu, (letter, at) => {
    const folded = foldLetter(letter);
    if (folded.length !== letter.length) {
      const shift = shifts.at(-1)[1] + letter.length - folded.length;
      shifts.push([at + letter.length - shift, shift]);
    }
    return folded;
  });
  const unfold = (offset) => offset + shifts[countWhile(shifts, ([at]) => at <= offset) - 1][1];
  return { text: text.toLowerCase(), unfold };
}

function patternFor(query) {
  const isSpaced = (letter) => /[\p{L}\p{N}]/u.test(letter) && !UNSPACED.test(letter);
  let [pattern, before] = ["", ""];
  for (const [, space, letter] of fold(query).text.matchAll(/(\s*)(\S)/gu)) {
    if (before && !(isSpaced(before) && isSpaced(letter))) pattern += "\\s*";
    else if (before && space) pattern += "\\s+";
    else if (/\p{L}\p{L}/u.test(before + letter)) pattern += "(?:-\\s)?"; // broken at a line's end
    pattern += letter.replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
    before = letter;
  }
  return pattern && new RegExp(pattern, "g");
}

function matchesBetween({ matches }, start, end) {
  const first = countWhile(matches, (span) => span[1] <= start);
  const last = countWhile(matches, (span) => span[0] < end);
  return matches.slice(first, last).map((span) => ({ span, kind: "match" }));
}

function find(ui) {
  const { text, unfold } = (ui.folded ??= fold(ui.doc.text));
  const pattern = patternFor(ui.query.value);
  // The search goes on from the last match while it is being typed, or else from what is in view.
  const from = ui.matches[ui.matchNumber]?.[0] ?? ui.doc.blocks[topBlock(ui)].start;
  ui.matches = [];
  for (let found; pattern && (found = pattern.exec(text)); ) {
    ui.matches.push([unfold(found.index), unfold(pattern.lastIndex)]);
  }
  showMatch(ui, countWhile(ui.matches, ([start]) => start < from));
}

function showMatch(ui, number) {
  const count = ui.matches.length;
  ui.matchNumber = count ? (number + count) % count : -1;
  const span = ui.matches[ui.matchNumber];
  const position = `${(ui.matchNumber + 1).toLocaleString("en")}/${count.toLocaleString("en")}`;
  ui.matchCount.textContent = count ? position : "Not found";
  ui.matchSteps.hidden = !ui.query.value.trim();
  ui.emphasis = span ? [{ span, kind: "current" }] : [];
  if (!ui.asking) choose(ui, null);
  repaint(ui);
  if (span) reveal(ui, span);
}

function buildFind(ui) {
  ui.query = Object.assign(make("input", ""), { placeholder: "Find", maxLength: 500 });
  Object.assign(ui.query, { ariaLabel: "Find in the source", spellcheck: false });
  ui.matchCount = Object.assign(make("span", "count"), { role: "status" });
  const step = (by) => ui.doc && showMatch(ui, ui.matchNumber + by);
  ui.matchSteps = make("span", "steps", ui.matchCount, ...stepButtons("match", step));
  ui.matchSteps.hidden = true;
  ui.query.oninput = (event) => ui.doc && !event.isComposing && find(ui);
  ui.query.addEventListener("compositionend", () => ui.doc && find(ui));
  ui.query.onkeydown = (event) => {
    if (isComposing(event) || !ui.doc) return;
    if (event.key === "Enter") step(event.shiftKey ? -1 : 1);
    if (event.key !== "Escape" || !ui.query.value) return;
    // As in a browser, Escape ends the search and leaves its match selected.
    const span = ui.matches[ui.matchNumber];
    event.preventDefault();
    ui.query.value = "";
    find(ui);
    ui.scroller.focus({ preventScroll: true });
    if (span) choose(ui, wholeWords(ui.doc.text, span));
  };
  return make("div", "find", ui.query, ui.matchSteps);
}
