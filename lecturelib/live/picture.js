// Paints frames on a canvas. picture.py joins this file and the others of its folder into one module.

// After this many ms with no frame and nothing held down, the controls are at rest. With fewer,
// someone who taps a key would keep finding the kernel busy.
const REST = 700;
const NO_KERNEL = "This figure has no kernel, so it cannot move. Choose a kernel at the top right of the notebook, then Run ▸ Run All Cells.";

function add(parent, tag, className) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className: `lecturelib-${className}` }));
}

// Decode first and paint afterwards, so that the canvas is never blank. Stale frames are skipped.
function painter(model, canvas) {
  let [asked, painted] = [0, 0];
  return async () => {
    if (!model.get("frame")?.byteLength) return;
    const turn = ++asked;
    const image = await createImageBitmap(new Blob([model.get("frame")], { type: "image/jpeg" }));
    if (turn < painted) return image.close();
    if (canvas.width !== image.width || canvas.height !== image.height) Object.assign(canvas, { width: image.width, height: image.height });
    canvas.getContext("2d").drawImage(image, 0, 0);
    image.close();
    canvas.dataset.frames = painted = turn;
  };
}

// Call `react` once the controls have come to rest. It must not interrupt a drag.
function atRest(model, signal, react) {
  let [timer, held] = [null, false];
  const wait = () => {
    clearTimeout(timer);
    if (!held) timer = setTimeout(react, REST);
  };
  const follow = (event) => {
    held = event.type.endsWith("down") && Boolean(event.target.closest?.(".lecturelib-live"));
    wait();
  };
  for (const type of ["pointerdown", "keydown", "pointerup", "keyup", "pointercancel", "contextmenu"]) {
    addEventListener(type, follow, { capture: true, signal });
  }
  addEventListener("blur", follow, { signal });
  for (const name of ["frame", "draft", "caption", "notice"]) model.on(`change:${name}`, wait);
  signal.addEventListener("abort", () => clearTimeout(timer));
  wait();
}

function render({ model, el }) {
  const [width, height] = model.get("size");
  el.classList.add("lecturelib-picture");
  el.style.setProperty("--width", `${width}px`);
  el.style.setProperty("--aspect", width / height);
  const stage = add(el, "div", "stage");
  const canvas = Object.assign(add(stage, "canvas", "canvas"), { width, height, role: "img", ariaLabel: model.get("alt") });
  const cross = add(stage, "div", "cross");
  const expand = Object.assign(add(stage, "button", "expand"), { textContent: "⤢", title: "Full screen", ariaLabel: "Full screen" });
  expand.hidden = !document.fullscreenEnabled;
  const root = () => el.closest(".lecturelib-live") ?? el;
  expand.onclick = () => (document.fullscreenElement ? document.exitFullscreen() : root().requestFullscreen());

  const texts = Object.fromEntries(["error", "warning", "notice", "caption", "hint"].map((name) => [name, add(el, "div", name)]));
  const numbers = add(el, "details", "numbers");
  add(numbers, "summary", "summary").textContent = "Numbers in this figure";
  texts.numbers = Object.assign(add(numbers, "div", "tables"), { tabIndex: 0, role: "group", ariaLabel: "Tables" });
  const spoken = add(el, "p", "spoken");
  texts.error.role = "alert";
  spoken.role = texts.warning.role = "status";
  for (const [name, node] of Object.entries(texts)) {
    const update = () => {
      node[["caption", "numbers"].includes(name) ? "innerHTML" : "textContent"] = model.get(name);
      canvas.classList.toggle("lecturelib-stale", Boolean(model.get("error")));
    };
    model.on(`change:${name}`, update);
    update();
  }

  const paint = painter(model, canvas);
  model.on("change:frame", paint);
  paint();

  let awaited = {};
  const send = sender((event, done) => {
    awaited = { id: Math.random(), done };
    model.send({ ...event, id: awaited.id });
  });
  model.on("msg:custom", (message) => message.done === awaited.id && awaited.done());
  numbers.ontoggle = () => numbers.open && send({ kind: "numbers" });
  const life = new AbortController();
  const last = { frame: model.get("frame"), caption: model.get("caption"), notice: "" };
  atRest(model, life.signal, () => {
    const changed = ["notice", "caption", "frame"].filter((name) => model.get(name) !== last[name]);
    for (const name of changed) last[name] = model.get(name);
    if (model.get("draft")) send({ kind: "rest" });
    if (changed.length) numbers.ontoggle();
    const news = changed.map((name) => texts[name]?.innerText ?? "").join(" ").trim();
    if (news) spoken.textContent = news;
  });
  // ipywidgets notices a restart, and the still picture takes over. It does not notice a shutdown.
  const onShutdown = () => {
    for (const box of root().querySelectorAll(".lecturelib-controls, .lecturelib-buttons")) box.inert = true;
    canvas.inert = true;
    texts.hint.textContent = "";
    texts.warning.textContent = NO_KERNEL;
  };
  const disposed = model.widget_manager?.kernel?.disposed;
  disposed?.connect(onShutdown);

  if (model.get("hint")) {
    canvas.classList.add("lecturelib-editable");
    const [pointer, keys] = model.get("hint").split("\n");
    texts.hint.textContent = `${pointer} `;
    add(texts.hint, "span", "keys").textContent = canvas.ariaDescription = keys;
    listenToPointer(canvas, width, send);
    listenToKeys(canvas, cross, send);
  }

  let attached = false; // the controls can be found only once the picture is in the page
  const sizes = new ResizeObserver(() => {
    if (!canvas.clientWidth) return;
    if (!attached) improveSliders(root(), model, send);
    attached = true;
    const wanted = (canvas.clientWidth * devicePixelRatio) / width;
    model.set("scale", Math.min(3, Math.max(1, Math.ceil(4 * wanted - 0.05) / 4)));
    model.save_changes();
  });
  sizes.observe(canvas);
  return () => {
    sizes.disconnect();
    disposed?.disconnect(onShutdown);
    life.abort();
  };
}

export default { render };
