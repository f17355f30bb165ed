function put(url, file, show) {
  return new Promise((resolve) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    request.upload.onprogress = ({ loaded, total }) =>
      show(loaded < total ? `${Math.floor((100 * loaded) / total)}%` : "reading it…");
    request.onloadend = () => resolve(request.response ?? { error: "It broke off. Try again." });
    request.open("PUT", `${url}?name=${encodeURIComponent(file.name)}`);
    request.send(file);
  });
}

function draw({ data, parentElement, setStateValue }) {
  const ui = (parentElement.ui ??= {});
  sender(ui, setStateValue);
  ui.url = data.url;
  if (ui.input) return;
  ui.input = Object.assign(make("input", ""), { type: "file", multiple: data.several });
  const states = make("div", "");
  ui.input.onchange = async () => {
    states.replaceChildren();
    for (const file of [...ui.input.files]) {
      const state = states.appendChild(make("div", "note"));
      const show = (text) => (state.textContent = `${file.name}: ${text}`);
      const { id, error } = await put(ui.url, file, show);
      show(error ?? "added");
      if (id) ui.send(id);
      else state.className = "refused";
    }
    ui.input.value = "";
  };
  const label = data.several ? "Choose or drop video files" : "Choose or drop a video file";
  parentElement.append(make("label", "", label, ui.input), states);
}
