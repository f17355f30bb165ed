// Draws a laid-out text. It is cut into chunks, and only those near the window have any content.
const [CHUNK_CHARACTERS, CHUNK_BLOCKS, CHUNK_ROWS] = [6000, 80, 40];
const NEAR = 800; // pixels
const FOOTNOTE = /\[(?:(?:note |nb |n |注 ?)?\d{1,3}|[a-z]|citation needed|\s*edit\s*)\]/g;
const TAGS = { quote: "blockquote", break: "div" };

// The number of leading items for which `isBefore` holds.
function countWhile(items, isBefore) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isBefore(items[middle], middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

// The server counts code points, and a string here counts an emoji or a rare character as two.
function parseDocument({ text, blocks, contents }) {
  const pairs = Array.from(text.matchAll(/[\ud800-\udbff]/g), (found) => found.index);
  const toUnits = (points) => points + countWhile(pairs, (at, n) => at - n < points);
  const toPoints = (units) => units - countWhile(pairs, (at) => at < units);
  const parsed = blocks.map(([start, kind, label, cells], n) => ({
    start: toUnits(start),
    end: n + 1 < blocks.length ? toUnits(blocks[n + 1][0]) : text.length,
    kind,
    label,
    cells,
  }));
  return { text, blocks: parsed, contents, toUnits, toPoints };
}

function trimmed(text, start, end) {
  while (start < end && /\s/.test(text[start])) start++;
  while (start < end && /\s/.test(text[end - 1])) end--;
  return [start, end];
}

function cellsOf({ text, toUnits }, row) {
  if (row.cells.length) {
    return row.cells.map(([start, isHead, columns], n) => {
      const end = n + 1 < row.cells.length ? toUnits(row.cells[n + 1][0]) : row.end;
      return { span: trimmed(text, toUnits(start), end), isHead, columns };
    });
  }
  let start = row.start;
  return text.slice(row.start, row.end).split("\t").map((words) => {
    const span = trimmed(text, start, start + words.length);
    start += words.length + 1;
    return { span, columns: 1 };
  });
}

// Each piece of text knows its offset. Labels are drawn by the style sheet, so are never selected.
function pieces(ui, [start, end]) {
  const { text } = ui.doc;
  const notes = Array.from(text.slice(start, end).matchAll(FOOTNOTE), (found) => ({
    span: [start + found.index, start + found.index + found[0].length],
    kind: "footnote",
  }));
  const chosen = ui.isChosenPainted ? [{ span: ui.chosen, kind: "chosen" }] : [];
  const matches = matchesBetween(ui, start, end);
  const layers = [...ui.marks, ...ui.emphasis, ...chosen, ...matches, ...notes].filter(
    ({ span }) => span[0] < end && span[1] > start,
  );
  const edges = layers.flatMap(({ span }) => span).filter((at) => at > start && at < end);
  const cuts = [...new Set([start, ...edges, end])].sort((a, b) => a - b);
  return cuts.slice(0, -1).map((at, n) => {
    const over = layers.filter(({ span }) => span[0] <= at && at < span[1]);
    const kinds = [...new Set(over.map((layer) => layer.kind))];
    const tag = kinds.some((kind) => kind !== "footnote") ? "mark" : "span";
    const piece = make(tag, ["piece", ...kinds].join(" "), text.slice(at, cuts[n + 1]));
    const labels = over.filter(({ span, label }) => label && span[0] === at);
    if (labels.length) piece.dataset.label = [...new Set(labels.map((one) => one.label))].join(", ");
    return Object.assign(piece, { start: at });
  });
}

function drawRow(ui, row, width) {
  const handle = make("td", "handle");
  handle.dataset.label = row.label;
  handle.words = trimmed(ui.doc.text, row.start, row.end);
  const cells = cellsOf(ui.doc, row).map(({ span, isHead, columns }) => {
    const cell = make(isHead || row.kind === "header" ? "th" : "td", "", ...pieces(ui, span));
    if (/^[-−+$€£]?\d[\d,.]*%?$/.test(cell.textContent)) cell.className = "number";
    if (columns > 1) cell.colSpan = columns;
    return Object.assign(cell, { words: span, dir: "auto" });
  });
  // In a sheet, a title that is alone in its row may run across the empty cells.
  if (cells.length === 1 && width && row.kind === "row") cells[0].colSpan = width;
  else while (cells.length < width) cells.push(make("td", ""));
  return make("tr", "", handle, ...cells);
}

function drawBlock(ui, block) {
  const tag = /^h\d$/.test(block.kind) ? block.kind : (TAGS[block.kind] ?? "p");
  const element = make(tag, block.kind, ...pieces(ui, trimmed(ui.doc.text, block.start, block.end)));
  if (block.label) element.dataset.label = block.label;
  if (block.kind === "break") Object.assign(element, { role: "separator", ariaLabel: block.label });
  if (block.kind === "text" && block.end - block.start < 60) element.classList.add("short");
  return Object.assign(element, { dir: "auto" });
}

function fill(ui, chunk) {
  const draw = (block) => (chunk.isRows ? drawRow(ui, block, chunk.width) : drawBlock(ui, block));
  chunk.element.replaceChildren(...ui.doc.blocks.slice(chunk.first, chunk.last + 1).map(draw));
  ui.filled.add(chunk);
}

function empty(ui, chunk, height) {
  const spacer = chunk.isRows ? make("tr", "spacer", make("td", "")) : make("div", "spacer");
  spacer.style.height = `${height}px`;
  chunk.element.replaceChildren(spacer);
  ui.filled.delete(chunk);
}

// A sheet's columns get their widths from a sample, so that they stay still while it scrolls.
function columnWidths(doc, rows) {
  const step = Math.ceil(rows.length / 200);
  const widths = [];
  let [count, nextTab] = [0, doc.text.indexOf("\t", rows[0].start)];
  rows.forEach((row, n) => {
    let tabs = 0;
    for (; nextTab >= 0 && nextTab < row.end; tabs++) nextTab = doc.text.indexOf("\t", nextTab + 1);
    if (tabs < count && n >= 20 && n % step) return;
    count = Math.max(count, tabs + 1);
    if (!tabs && count > 1) return;
    cellsOf(doc, row).forEach(({ span }, column) => {
      const words = doc.text.slice(...span).replace(/[\u2e80-\uffef]/g, "MM");
      const width = words.length + (words.match(/[A-Z]/g)?.length ?? 0) * 0.25;
      const most = row.kind === "header" ? 32 : 64;
      widths[column] = Math.max(widths[column] ?? 2, Math.min(width, most));
    });
  });
  return widths;
}

function openTable(ui, index) {
  const { blocks } = ui.doc;
  const table = make("table", blocks[index].kind);
  if (blocks[index].kind === "table") return table;
  let end = index + 1;
  while (["row", "header"].includes(blocks[end]?.kind)) end++;
  const widths = [blocks[end - 1].label.length, ...columnWidths(ui.doc, blocks.slice(index + 1, end))];
  const columns = widths.map(() => make("col", ""));
  columns.forEach((column, n) => (column.style.width = `${widths[n] + 3}ch`));
  table.style.width = `${widths.reduce((sum, width) => sum + width + 3, 0)}ch`;
  table.append(make("colgroup", "", ...columns));
  return Object.assign(table, { columnCount: widths.length - 1 });
}

function cutIntoChunks(ui) {
  const chunks = [];
  let [table, chunk] = [null, null];
  ui.doc.blocks.forEach((block, index) => {
    if (block.kind === "table" || block.kind === "sheet") {
      [table, chunk] = [ui.paper.appendChild(openTable(ui, index)), null];
      return;
    }
    const isHeader = block.kind === "header";
    const isRows = isHeader || block.kind === "row";
    const isFull =
      !chunk ||
      index - chunk.first >= (isRows ? CHUNK_ROWS : CHUNK_BLOCKS) ||
      block.start - chunk.start > CHUNK_CHARACTERS;
    if (isFull || isHeader || chunk.isHeader || chunk.isRows !== isRows) {
      const element = isRows ? make("tbody", isHeader ? "header" : "") : make("div", "prose");
      (isRows ? table : ui.paper).append(element);
      chunk = { element, first: index, start: block.start, isRows, isHeader, width: table?.columnCount };
      chunks.push((element.chunk = chunk));
    }
    Object.assign(chunk, { last: index, end: block.end });
  });
  return chunks;
}

function buildPages(ui) {
  ui.filled = new Set();
  ui.chunks = cutIntoChunks(ui);
  const onNearOrFar = (changes) => {
    if (!ui.scroller.offsetHeight) return;
    for (const { target, isIntersecting } of changes) {
      if (isIntersecting && !ui.filled.has(target.chunk)) fill(ui, target.chunk);
    }
    if (ui.isDragging) return;
    // What is selected must stay on the page, however far it has been scrolled.
    const isChosen = ({ start, end }) => ui.chosen?.[0] <= end && ui.chosen?.[1] >= start;
    const far = [...ui.filled].filter((one) => !(one.isHeader || isChosen(one) || isNear(ui, one)));
    const heights = far.map(({ element }) => element.getBoundingClientRect().height);
    far.forEach((chunk, n) => empty(ui, chunk, heights[n]));
  };
  const watcher = new IntersectionObserver(onNearOrFar, { root: ui.scroller, rootMargin: `${NEAR}px` });
  for (const chunk of ui.chunks) {
    const count = chunk.last - chunk.first + 1;
    if (chunk.isHeader) fill(ui, chunk);
    else {
      empty(ui, chunk, chunk.isRows ? count * 28 : count * 24 + (chunk.end - chunk.start) / 3.2);
      watcher.observe(chunk.element);
    }
  }
}

function isNear(ui, { element }) {
  const [box, view] = [element.getBoundingClientRect(), ui.scroller.getBoundingClientRect()];
  return box.bottom > view.top - 2 * NEAR && box.top < view.bottom + 2 * NEAR;
}

function repaint(ui) {
  for (const chunk of [...ui.filled]) fill(ui, chunk);
  showChosen(ui);
}

// Draws the chunk that has a block, and its neighbours, and returns the block's element.
function elementOfBlock(ui, index) {
  const number = Math.max(countWhile(ui.chunks, (chunk) => chunk.first <= index) - 1, 0);
  for (const chunk of ui.chunks.slice(Math.max(number - 1, 0), number + 2)) {
    if (!ui.filled.has(chunk)) fill(ui, chunk);
  }
  const { element, first } = ui.chunks[number];
  return element.children[index - first] ?? element;
}

// The text node and the place in it for an offset. An end belongs to the text before it.
function pointAt(ui, offset, isEnd = false) {
  const isBefore = ({ start }) => (isEnd ? start < offset : start <= offset);
  const element = elementOfBlock(ui, Math.max(countWhile(ui.doc.blocks, isBefore) - 1, 0));
  const all = [...element.querySelectorAll(".piece")];
  const piece = all.findLast(isBefore) ?? all[0];
  if (!piece) return [element, 0];
  return [piece.firstChild, Math.min(Math.max(offset - piece.start, 0), piece.firstChild.length)];
}

function rangeOf(ui, [start, end]) {
  const range = new Range();
  range.setStart(...pointAt(ui, start));
  range.setEnd(...pointAt(ui, Math.max(end, start + 1), true));
  return range;
}

// Scrolls a span to the upper part of the window, unless it is comfortably in view already.
function reveal(ui, span) {
  const { scroller } = ui;
  const box = rangeOf(ui, span).getBoundingClientRect();
  const view = scroller.getBoundingClientRect();
  if (box.top < view.top + 60 || box.bottom > view.bottom - 70) {
    scroller.scrollTop += box.top - view.top - Math.max((view.height - box.height) / 3, 60);
  }
  if (box.left < view.left + 20 || box.right > view.left + scroller.clientWidth) {
    scroller.scrollLeft += box.left - view.left - Math.max((view.width - box.width) / 2, 70);
  }
}

// The index of the first block that is in view.
function topBlock(ui) {
  const top = ui.scroller.getBoundingClientRect().top + 48;
  const isAbove = (element) => element.getBoundingClientRect().bottom <= top;
  const chunks = ui.chunks.filter((chunk) => !chunk.isHeader);
  const chunk = chunks[countWhile(chunks, ({ element }) => isAbove(element))] ?? ui.chunks.at(-1);
  return Math.min(chunk.first + countWhile(chunk.element.children, isAbove), chunk.last);
}
