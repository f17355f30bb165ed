// The markup is the server's own, in which the report's text is already escaped.
function draw({ data, parentElement, setStateValue }) {
  const frame =
    parentElement.querySelector(".frame") ?? parentElement.appendChild(make("div", "frame"));
  sender(frame, setStateValue);
  if (frame.drawn !== data.html) {
    Object.assign(frame, { role: "region", ariaLabel: "Report with citations", tabIndex: 0 });
    frame.innerHTML = frame.drawn = data.html;
  }
  for (const button of frame.querySelectorAll("button")) {
    button.onclick = () => frame.send(Number(button.value));
    button.ariaPressed = String(Number(button.value) === data.chosen);
  }
}
