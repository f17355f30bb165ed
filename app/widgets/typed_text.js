// Looks after what is typed in a field until the server has it. `typed_text.py` is the other side.
const [SEND_AGAIN_MS, WAIT_BEFORE_LEAVING_MS] = [4000, 2000];

// Every field on the page, whichever element it is in.
window.typedFields ??= new Set();
window.saveBeforeLeaving = saveBeforeLeaving; // `shell.js` calls it.

// On Back or Forward, Streamlit drops whatever the old screen has yet to send. So it is told later.
async function saveBeforeLeaving(event) {
  const unsaved = () => fieldsOnPage().filter((field) => !field.isSaved);
  if (!event.isTrusted || !unsaved().length) return;
  event.stopImmediatePropagation();
  // Until then the address is the old one, or Streamlit would add that to the history again.
  const destination = location.href;
  history.replaceState(event.state, "", unsaved()[0].address);
  unsaved().forEach((field) => field.send());
  const deadline = Date.now() + WAIT_BEFORE_LEAVING_MS;
  while (unsaved().length && Date.now() < deadline) await new Promise((go) => setTimeout(go, 30));
  history.replaceState(event.state, "", destination);
  dispatchEvent(new PopStateEvent("popstate", { state: event.state }));
}

function fieldsOnPage() {
  window.typedFields.forEach((one) => one.element.isConnected || window.typedFields.delete(one));
  return [...window.typedFields];
}

// How many items two strings or arrays share at their start, and how many more at their end.
function sharedEnds(one, other) {
  let [head, tail] = [0, 0];
  const shortest = Math.min(one.length, other.length);
  while (head < shortest && one[head] === other[head]) head++;
  while (tail < shortest - head && one.at(-1 - tail) === other.at(-1 - tail)) tail++;
  return [head, tail];
}

// The text that has both changes of `base`, or null if they touch the same stretch of it.
function withBothChanges(base, one, other) {
  if (one === base || one === other) return other;
  if (other === base) return one;
  for (const [first, second] of [[one, other], [other, one]]) {
    const [[, tail], [head]] = [sharedEnds(base, first), sharedEnds(base, second)];
    const end = base.length - tail;
    if (end <= head) return first.slice(0, first.length - tail) + second.slice(end);
  }
  return null;
}

class TypedField {
  sent = []; // what awaits a reply, oldest first
  base = null; // the stored text that the typing began from
  isLate = false;

  // `options` has: the field's `name`, its `element`, the `pause` in typing after which it is sent,
  // `read` and `write` for its text, `shownAs` for what `read` would give for a stored text, and
  // optionally `onLate`, and `isHeld`, which says that the text must be left alone for now.
  constructor(options) {
    Object.assign(this, options);
  }

  get isSaved() {
    return !this.sent.length && this.read() === this.shownAs(this.base);
  }

  get bases() {
    return [...new Set([this.base, ...this.sent.map((one) => one.text)])];
  }

  // Call this at each drawing. `holder` is any object that the element's fields share.
  receive(stored, typing, holder, setStateValue) {
    Object.assign(this, { stored, typing, holder, setStateValue });
    window.typedFields.add(this);
    if (this.base === null) this.restore();
    const reply = typing.replies[this.name];
    const answered = this.sent.splice(0, this.sent.findIndex(({ id }) => id === reply?.id) + 1);
    if (answered.length) {
      const { text } = answered.at(-1);
      this.isLate = this.isRefused = !reply.isSaved && text !== stored;
      if (!this.isRefused) this.base = text;
    }
    this.showStored();
  }

  // Changes from elsewhere, such as Undo or a reworded clue, are shown around any unsent typing.
  showStored() {
    if (!this.sent.length && !this.isHeld?.()) {
      const text = withBothChanges(this.shownAs(this.base), this.read(), this.shownAs(this.stored));
      if (text !== null) this.replace(text);
    }
    this.keep();
  }

  replace(text) {
    this.base = this.stored;
    this.write(text);
  }

  dropRefused() {
    this.isLate = this.isRefused = false;
    this.replace(this.shownAs(this.stored));
    this.keep();
  }

  // What never reached the server waits in this browser, and outlives the tab. It is dropped if
  // the stored text has since been changed from elsewhere.
  keep() {
    if (this.isSaved) localStorage.removeItem(this.slot);
    else localStorage.setItem(this.slot, JSON.stringify([this.read(), ...this.bases]));
  }

  restore() {
    this.slot = this.typing.key + this.name;
    const [typed, ...bases] = JSON.parse(localStorage.getItem(this.slot) ?? "[]");
    this.replace(bases.includes(this.stored) ? typed : this.shownAs(this.stored));
    if (!this.isSaved) this.typed();
  }

  // Call this at each keystroke.
  typed() {
    Object.assign(this, { typedAt: Date.now(), address: location.href });
    this.keep();
    this.sendAfterPause();
  }

  // A clue's words are also the question's, so one field waits for the reply to another's text.
  sendAfterPause() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      const waits = fieldsOnPage().some((one) => one !== this && one.sent.length && !one.isLate);
      waits ? this.sendAfterPause() : this.send();
    }, this.pause);
  }

  // What is sent over a dead connection is lost, so it is sent again until there is a reply.
  send(again = false) {
    clearTimeout(this.timer);
    const text = this.read();
    if (!again && text === (this.sent.at(-1)?.text ?? this.shownAs(this.base))) return;
    const id = String(Math.random());
    const message = { id, text, bases: this.bases, inbox: this.typing.inbox, at: this.typedAt ?? 0 };
    this.holder.typed = { ...this.holder.typed, [this.name]: message };
    this.setStateValue("typed", this.holder.typed);
    this.sent.push({ id, text });
    this.keep();
    clearTimeout(this.retry);
    this.retry = setTimeout(() => {
      if (this.isSaved || !this.element.isConnected || !(this.sent.length || this.isRefused)) return;
      this.isLate = true;
      this.onLate?.();
      this.send(true);
    }, SEND_AGAIN_MS);
  }
}
