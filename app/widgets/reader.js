// The reader's frame: its bar, its loading, and what changes from one run of the page to the next.
const KEPT_READERS = 3;
const STEPPERS = { best: "Best passages", cited: "Cited" };
// Streamlit rebuilds an element whose place on the page changes, so readers are kept out here.
const readers = new Map();

function stepButtons(what, step) {
  return [["Previous", -1], ["Next", 1]].map(([name, by]) => {
    const label = `${name} ${what}`;
    const button = make("button", `step ${name.toLowerCase()}`);
    return Object.assign(button, { ariaLabel: label, title: label, onclick: () => step(by) });
  });
}

// Best passages are stepped through in their order of merit, and cited ones in the text's order.
function spansOf(ui, kind) {
  const spans = ui.marks.filter((mark) => mark.kind === kind).map((mark) => mark.span);
  const distinct = [...new Map(spans.map((span) => [String(span), span])).values()];
  return kind === "best" ? distinct : distinct.sort((a, b) => a[0] - b[0]);
}

function goTo(ui, span) {
  ui.visited = String(span);
  ui.emphasis = [{ span, kind: "visited" }];
  repaint(ui);
  reveal(ui, span);
  drawSteppers(ui);
}

function buildStepper(ui, kind) {
  const step = (by) => {
    const spans = spansOf(ui, kind);
    const now = spans.map(String).indexOf(ui.visited);
    const span = spans.at(now < 0 ? Math.min(by, 0) : (now + by) % spans.length);
    if (!ui.asking) choose(ui, null);
    goTo(ui, span);
    if (kind !== "best" || !ui.data.offers.length || ui.asking) return;
    ui.scroller.focus({ preventScroll: true });
    choose(ui, span);
  };
  const name = kind === "best" ? "best passage" : "cited quote";
  const stepper = make("span", `steps ${kind}`, make("span", "count"), ...stepButtons(name, step));
  return Object.assign(stepper, { hidden: true });
}

function drawSteppers(ui) {
  for (const [kind, stepper] of Object.entries(ui.steppers)) {
    const spans = spansOf(ui, kind);
    const number = spans.map(String).indexOf(ui.visited) + 1;
    stepper.hidden = !spans.length;
    stepper.firstChild.textContent = `${STEPPERS[kind]} ${number ? `${number}/` : ""}${spans.length}`;
  }
}

function drawContents(ui) {
  const { contents } = ui.doc;
  const depths = [...new Set(contents.map(([, depth]) => depth))].sort();
  const options = contents.map(
    ([index, depth, name]) => new Option("\u2003".repeat(depths.indexOf(depth)) + name, index),
  );
  if (contents[0]?.[0] !== 0) options.unshift(new Option("Contents", 0));
  for (const option of options) ui.contents.append(option);
  ui.contents.hidden = options.length < 2;
  ui.contents.onchange = () => {
    const box = elementOfBlock(ui, Number(ui.contents.value)).getBoundingClientRect();
    const top = box.top - ui.scroller.getBoundingClientRect().top + ui.scroller.scrollTop;
    ui.scroller.scrollTo({ top: ui.contents.selectedIndex ? top - 36 : 0, left: 0 });
    ui.jumpedTo = ui.scroller.scrollTop;
  };
}

function onScroll(ui) {
  if (!ui.doc || !ui.scroller.offsetHeight) return;
  ui.position = { top: ui.scroller.scrollTop, left: ui.scroller.scrollLeft };
  placeToolbar(ui);
  if (ui.jumpedTo === ui.position.top) return;
  const top = topBlock(ui);
  const reached = countWhile(ui.contents.options, (option) => Number(option.value) <= top);
  ui.contents.selectedIndex = Math.max(reached - 1, 0);
}

function say(ui, ...message) {
  ui.notice.replaceChildren(...message);
  ui.notice.hidden = !message.some(Boolean);
}

async function load(ui) {
  say(ui, "Opening…");
  try {
    const reply = await fetch(ui.data.url);
    if (!reply.ok) throw new Error(reply.status === 400 ? await reply.text() : "");
    const json = new Response(reply.body.pipeThrough(new DecompressionStream("gzip")));
    ui.doc = parseDocument(await json.json());
  } catch (error) {
    const again = Object.assign(make("button", "", "Try again"), { onclick: () => load(ui) });
    const reason = error.name === "Error" && error.message;
    return say(ui, reason || "The text could not be fetched from the app.", again);
  }
  say(ui, ui.data.problem);
  buildPages(ui);
  drawContents(ui);
  if (ui.chunks.length && !ui.data.goTo?.span) elementOfBlock(ui, 0);
  update(ui);
  if (ui.query.value) find(ui);
}

// The page's shortcuts cannot see into this element, and would take typing here for commands.
function onKey(ui, event) {
  const isCommand = event.ctrlKey || event.metaKey;
  if (isCommand && event.key === "f" && event.type === "keydown") {
    event.preventDefault();
    ui.query.focus();
    ui.query.select();
  }
  const isTyping = event.target.matches("input, select") || ui.isInDialog;
  const isForPage = event.key === "Escape" ? !isComposing(event) : !isTyping;
  if (event.defaultPrevented || !isForPage) event.stopPropagation();
}

// Streamlit's shortcuts work behind a dialog too, where a stray letter could cast a vote.
function shieldPage(event) {
  const isOpen = (ui) => ui.isInDialog && ui.frame.isConnected;
  const isOwn = (ui) => event.composedPath().includes(ui.frame);
  const open = [...readers.values()].find(isOpen);
  if (open && !isOwn(open) && /^\S$/.test(event.key)) event.stopPropagation();
}
addEventListener("keydown", shieldPage, { capture: true });

function build(data) {
  const ui = { data, marks: [], emphasis: [], matches: [], paper: make("div", "paper") };
  ui.scroller = Object.assign(make("div", "scroller", ui.paper), { role: "document", tabIndex: 0 });
  ui.scroller.onscroll = () => onScroll(ui);
  ui.contents = Object.assign(make("select", ""), { ariaLabel: "Go to", hidden: true });
  ui.notice = Object.assign(make("div", "notice"), { role: "status" });
  ui.steppers = { best: buildStepper(ui, "best"), cited: buildStepper(ui, "cited") };
  const bar = make("div", "bar", buildFind(ui), ui.steppers.best, ui.steppers.cited, ui.contents);
  ui.frame = make("div", "reader", bar, ui.notice, ui.scroller, buildSelection(ui));
  ui.frame.onkeydown = ui.frame.onkeyup = (event) => onKey(ui, event);
  ui.frame.addEventListener("focusin", ({ target }) => (ui.focused = target));
  load(ui);
  return ui;
}

function update(ui) {
  const { data, doc } = ui;
  const hasChanged = (part) => {
    const [before, now] = [ui[`last ${part}`], JSON.stringify(data[part])];
    return before !== (ui[`last ${part}`] = now);
  };
  if (hasChanged("marks")) {
    ui.marks = data.marks.map((mark) => ({ ...mark, span: mark.span.map(doc.toUnits) }));
    ui.emphasis = ui.emphasis.filter(({ kind }) => kind !== "visited");
    repaint(ui);
    drawSteppers(ui);
  }
  if (hasChanged("offers")) drawToolbar(ui);
  if (ui.frame.isConnected && hasChanged("goTo") && data.goTo) {
    say(ui, data.goTo.isMissing ? "The quote is not in this saved copy." : data.problem);
    if (data.goTo.span) goTo(ui, data.goTo.span.map(doc.toUnits));
  }
}

function attach(ui, parent) {
  parent.querySelector(".reader")?.remove();
  parent.append(ui.frame);
  ui.isInDialog = Boolean(parent.host.closest('[role="dialog"]'));
  if (ui.position) ui.scroller.scrollTo(ui.position);
  if (ui.isInDialog) ui.scroller.focus({ preventScroll: true });
  else if (document.activeElement === document.body) ui.focused?.focus({ preventScroll: true });
  if (ui.doc) showChosen(ui);
}

function draw({ data, parentElement, setStateValue }) {
  const ui = readers.get(data.url) ?? build(data);
  readers.delete(data.url);
  readers.set(data.url, ui);
  if (readers.size > KEPT_READERS) readers.delete(readers.keys().next().value);
  sender(ui, setStateValue);
  ui.data = data;
  ui.frame.style.height = data.height;
  ui.scroller.ariaLabel = data.title;
  ui.frame.classList.toggle("offering", data.offers.length > 0);
  if (ui.frame.parentNode !== parentElement) attach(ui, parentElement);
  if (ui.doc) update(ui);
}
