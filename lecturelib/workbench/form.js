// The browser's half of the form: Enter presses a box's button, and a chosen file is sent in pieces.

const PIECE = 1_000_000; // bytes

function pressNextButton(event) {
  if (event.key !== "Enter" || event.shiftKey || !event.target.matches(".lecturelib-enter input")) return;
  event.target.dispatchEvent(new Event("change", { bubbles: true })); // the text must arrive first
  event.target.closest(".lecturelib-enter").nextElementSibling.click();
}

globalThis.lecturelibEnter ??= pressNextButton; // this module is loaded once for each form
document.body.addEventListener("keydown", globalThis.lecturelibEnter, true);

// Of a file past the limit, only the size is sent.
async function send(model, file) {
  const about = { name: file.name, size: file.size };
  if (file.size > model.get("limit")) return model.send(about);
  let content;
  try {
    content = await file.arrayBuffer();
  } catch {
    return model.send(about); // another program has locked or removed it
  }
  for (let start = 0; start < file.size || start === 0; start += PIECE) {
    model.send({ ...about, start }, undefined, [content.slice(start, start + PIECE)]);
  }
}

function render({ model, el }) {
  el.innerHTML =
    '<button class="jupyter-widgets jupyter-button widget-button">Upload</button><input type="file" hidden>';
  const [button, input] = el.children;
  button.onclick = () => input.click();
  input.onchange = async () => {
    await send(model, input.files[0]);
    input.value = ""; // or choosing the same file again would not count as a change
  };
}

export default { render };
