function clock(time) {
  const text = new Date(time * 1000).toISOString().slice(11, 19);
  return text.replace(/^00:0?|^0/, "");
}

function button(label, onclick) {
  return Object.assign(make("button", "", label), { onclick });
}

function build(parent) {
  const video = Object.assign(make("video", ""), { controls: true, preload: "metadata" });
  video.setAttribute("controlslist", "nodownload");
  const ui = { video, box: make("div", "box"), sheet: make("div", "sheet"), drawn: {} };
  for (const part of ["jumps", "tools", "strip", "lines"]) ui[part] = make("div", part);
  ui.find = Object.assign(make("input", ""), { placeholder: "Search the transcript" });
  ui.find.ariaLabel = ui.find.placeholder;
  ui.find.oninput = () => transcript(ui);
  video.ontimeupdate = () => showRegion(ui);
  dragRegion(ui);
  const screen = make("div", "screen", video, ui.box, ui.sheet);
  parent.append(make("div", "player", screen, ui.jumps, ui.tools, ui.strip, ui.find, ui.lines));
  return ui;
}

function place(box, { left, top, right, bottom }) {
  const inset = [top, 1 - right, 1 - bottom, left].map((share) => `${share * 100}%`).join(" ");
  Object.assign(box.style, { inset, display: "block" });
}

function showRegion({ video, box, data: { seen } }) {
  if (seen?.region && Math.abs(video.currentTime - seen.start) < 0.5) place(box, seen.region);
  else box.style.display = "none";
}

function dragRegion(ui) {
  const at = (event) => {
    const { left, top, width, height } = ui.sheet.getBoundingClientRect();
    const shares = [(event.clientX - left) / width, (event.clientY - top) / height];
    return shares.map((share) => Math.min(Math.max(share, 0), 1));
  };
  ui.sheet.onpointerdown = (down) => {
    ui.sheet.setPointerCapture(down.pointerId);
    const [x, y] = at(down);
    const region = (event) => {
      const [u, v] = at(event);
      const [left, right, top, bottom] = [[x, u].sort(), [y, v].sort()].flat();
      return { left, top, right, bottom };
    };
    ui.sheet.onpointermove = (event) => place(ui.box, region(event));
    ui.sheet.onpointerup = (event) => {
      const drawn = region(event);
      const isClick = drawn.right - drawn.left < 0.01 || drawn.bottom - drawn.top < 0.01;
      ui.sheet.onpointermove = ui.sheet.onpointerup = null;
      ui.sheet.classList.remove("on");
      ui.send({ cue: "seen", start: ui.video.currentTime, region: isClick ? null : drawn });
    };
  };
}

function tools(ui) {
  const here = (label, cue, end, more) =>
    button(label, () => ui.send({ cue, [end]: ui.video.currentTime, ...more }));
  const region = button("Draw a region", () => {
    ui.video.pause();
    ui.sheet.classList.toggle("on");
  });
  const whole = button("All", () => ui.send({ cue: "clip", start: 0, end: 1e9 }));
  const groups = {
    Seen: [here("This frame", "seen", "start", { region: null }), region],
    Heard: [here("From here", "heard", "start"), here("To here", "heard", "end")],
    Clip: [here("Start here", "clip", "start"), here("End here", "clip", "end"), whole],
  };
  return Object.entries(groups).map(([name, buttons]) => make("span", "", name, ...buttons));
}

function strip(ui) {
  return ui.data.scenes.map((time) => {
    const picture = Object.assign(make("img", ""), { loading: "lazy", alt: "" });
    const load = () => (picture.src = `${ui.data.frames}?small&t=${time}`);
    // The video's own first picture comes before the strip's.
    if (ui.data.src && ui.video.readyState < 2) ui.video.addEventListener("loadeddata", load);
    else load();
    const scene = button(clock(time), () => (ui.video.currentTime = time));
    scene.prepend(picture);
    return scene;
  });
}

function transcript(ui) {
  const wanted = ui.find.value.toLowerCase();
  const lines = (ui.data.lines ?? []).filter(([, , text]) => text.toLowerCase().includes(wanted));
  const rows = lines.map(([start, end, what]) => {
    const seek = button(`${clock(start)}  ${what}`, () => (ui.video.currentTime = start));
    const use = button("Heard cue", () => ui.send({ cue: "heard", start, end, what }));
    return make("div", "", seek, ...(ui.data.marks ? [use] : []));
  });
  ui.lines.replaceChildren(...rows);
  ui.find.hidden = !ui.data.lines?.length;
}

function draw({ data, parentElement, setStateValue }) {
  const ui = (parentElement.ui ??= build(parentElement));
  sender(ui, setStateValue);
  ui.data = data;
  const redraw = {
    src: () => data.src && (ui.video.src = `${data.src}#t=${data.start ?? 0}`),
    marks: () => ui.tools.replaceChildren(...(data.marks ? tools(ui) : [])),
    scenes: () => ui.strip.replaceChildren(...(data.scenes ? strip(ui) : [])),
    lines: () => transcript(ui),
    jumps: () =>
      ui.jumps.replaceChildren(
        ...data.jumps.map(([label, time]) => button(label, () => (ui.video.currentTime = time))),
      ),
  };
  for (const [part, draw] of Object.entries(redraw)) {
    const now = JSON.stringify([data.frames, data[part]]);
    if (ui.drawn[part] !== now) draw();
    ui.drawn[part] = now;
  }
  showRegion(ui);
}
