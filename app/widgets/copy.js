function draw({ data, parentElement }) {
  const [text, button] = [make("code", "", data.text), make("button", "", "Copy")];
  button.onclick = () => {
    getSelection().selectAllChildren(text);
    // Unlike navigator.clipboard, this also works where the address is not https.
    const isCopied = document.execCommand("copy");
    button.textContent = isCopied ? "Copied" : "Press Ctrl+C";
    if (isCopied) getSelection().removeAllRanges();
  };
  parentElement.querySelector(".copy")?.remove();
  parentElement.append(make("div", "copy", text, button));
  // A browser allows this only just after a click. Otherwise the button says to press Ctrl+C.
  if (data.atOnce) requestAnimationFrame(button.onclick);
}
