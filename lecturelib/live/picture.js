// Paints frames on a canvas, and reports the pointer and the screen's density to the kernel.

function add(parent, tag, className) {
  const child = parent.appendChild(document.createElement(tag));
  child.className = `lecturelib-${className}`;
  return child;
}

// Decode first and paint afterwards, so that the canvas is never blank. Stale frames are skipped.
function painter(model, canvas) {
  const context = canvas.getContext("2d");
  let painted = null;
  let busy = false;
  return async () => {
    if (busy) return;
    busy = true;
    try {
      while (painted !== model.get("frame") && model.get("frame")?.byteLength) {
        painted = model.get("frame");
        const image = await decode(painted);
        const [width, height] = [image.displayWidth ?? image.width, image.displayHeight ?? image.height];
        if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
        context.drawImage(image, 0, 0);
        image.close();
        canvas.dataset.frames = Number(canvas.dataset.frames ?? 0) + 1;
      }
    } finally {
      busy = false;
    }
  };
}

async function decode(data) {
  // ImageDecoder is quicker, but exists only on HTTPS and localhost, and not in every browser.
  if (!globalThis.ImageDecoder) return createImageBitmap(new Blob([data], { type: "image/jpeg" }));
  const decoder = new ImageDecoder({ data, type: "image/jpeg" });
  try {
    return (await decoder.decode()).image;
  } finally {
    decoder.close();
  }
}

// One event is with the kernel at a time, and waiting moves merge, so a drag cannot build up lag.
function sender(model) {
  const queue = [];
  let awaited = null;
  const next = () => {
    awaited = queue.shift() ?? null;
    if (awaited) model.send(awaited);
  };
  model.on("msg:custom", (message) => message.done === awaited?.id && next());
  return (event) => {
    if (event.kind === "move" && queue.at(-1)?.kind === "move") queue.pop();
    queue.push({ ...event, id: Math.random() });
    if (!awaited) next();
  };
}

function listenToPointer(canvas, send) {
  let press = null;
  const report = (kind, event) => {
    const box = canvas.getBoundingClientRect();
    const reach = (event.pointerType === "touch" ? 20 : 9) / box.width;
    send({ kind, reach, x: (event.clientX - box.left) / box.width, y: (box.bottom - event.clientY) / box.height });
  };
  canvas.onpointerdown = (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    canvas.setPointerCapture(event.pointerId);
    press = { x: event.clientX, y: event.clientY, dragging: false };
    report("down", event);
  };
  canvas.onpointermove = (event) => {
    if (!press || !event.isPrimary) return;
    press.dragging ||= Math.hypot(event.clientX - press.x, event.clientY - press.y) > 3;
    if (press.dragging) report("move", event);
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (!press || !event.isPrimary) return;
    press = null;
    report(event.type === "pointerup" ? "up" : "cancel", event);
  };
}

// Arrows move a cross, Enter clicks under it, and arrows with Shift drag from it.
function listenToKeys(canvas, cross, send) {
  const at = { x: 0.5, y: 0.6, reach: 0.015 };
  const steps = { ArrowLeft: [-0.01, 0], ArrowRight: [0.01, 0], ArrowUp: [0, 0.02], ArrowDown: [0, -0.02] };
  const place = () => Object.assign(cross.style, { left: `${100 * at.x}%`, bottom: `${100 * at.y}%` });
  place();
  canvas.tabIndex = 0;
  canvas.onkeydown = (event) => {
    const step = steps[event.key];
    if (!step && (event.key !== "Enter" || event.shiftKey)) return;
    event.preventDefault();
    const press = !step || event.shiftKey;
    if (press) send({ kind: "down", ...at });
    if (step) {
      at.x = Math.min(1, Math.max(0, at.x + step[0]));
      at.y = Math.min(1, Math.max(0, at.y + step[1]));
      place();
    }
    if (press && step) send({ kind: "move", ...at });
    if (press) send({ kind: "up", ...at });
  };
}

// Plain keys belong to the focused control: JupyterLab would take ↓ for "next cell" and X for "cut".
// Save and Run still reach it, which they would not with its data-lm-suppress-shortcuts.
function keepPlainKeys(event) {
  const forLab = event.ctrlKey || event.metaKey || event.key === "Escape" || (event.shiftKey && event.key === "Enter");
  if (!forLab && event.target.closest(".lecturelib-live, .lecturelib-form")) event.stopPropagation();
}
globalThis.lecturelibKeys ??= keepPlainKeys; // this module is loaded once for each figure
document.body.addEventListener("keydown", globalThis.lecturelibKeys);

function nameSliders(root) {
  for (const control of root.querySelectorAll(".lecturelib-controls > *")) {
    const name = control.querySelector(".widget-label")?.textContent;
    for (const part of control.querySelectorAll(".noUi-handle, .widget-readout")) part.ariaLabel = name;
  }
}

// A log slider has no steps to speak of, so that it can hold any value. A key moves it by 1%.
function stepLogSlider(event, slow) {
  const slider = event.target.closest(".noUi-target:not([disabled])")?.noUiSlider;
  const steps = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, PageUp: 10, PageDown: -10 }[event.key];
  if (!slider || !steps || slider.options.step !== 1e-7) return;
  const { min, max } = slider.options.range;
  slider.set(Number(slider.get()) + (steps * (max - min)) / 100);
  if (slow) return; // the slider's own handler must still report the release
  event.preventDefault();
  event.stopPropagation();
}

function render({ model, el }) {
  const [width, height] = model.get("size");
  el.classList.add("lecturelib-picture");
  el.style.setProperty("--width", `${width}px`);
  el.style.setProperty("--aspect", width / height);
  const stage = add(el, "div", "stage");
  const canvas = Object.assign(add(stage, "canvas", "canvas"), { width, height, role: "img" });
  canvas.ariaLabel = model.get("alt");
  const cross = add(stage, "div", "cross");
  const expand = Object.assign(add(stage, "button", "expand"), { textContent: "⤢", title: "Full screen" });
  expand.ariaLabel = expand.title;
  const root = () => el.closest(".lecturelib-live") ?? el;
  expand.onclick = () => (document.fullscreenElement ? document.exitFullscreen() : root().requestFullscreen());

  const texts = Object.fromEntries(["error", "warning", "caption", "hint"].map((name) => [name, add(el, "div", name)]));
  texts.error.role = "alert";
  texts.caption.role = texts.warning.role = "status";
  for (const [name, node] of Object.entries(texts)) {
    const update = () => {
      node[name === "caption" ? "innerHTML" : "textContent"] = model.get(name);
      canvas.classList.toggle("lecturelib-stale", Boolean(model.get("error")));
    };
    model.on(`change:${name}`, update);
    update();
  }

  const paint = painter(model, canvas);
  model.on("change:frame", paint);
  paint();

  if (model.get("hint")) {
    const send = sender(model);
    canvas.classList.add("lecturelib-editable");
    listenToPointer(canvas, send);
    listenToKeys(canvas, cross, send);
  }

  const onKey = (event) => stepLogSlider(event, model.get("slow"));
  const sizes = new ResizeObserver(() => {
    if (!canvas.clientWidth) return;
    nameSliders(root());
    root().addEventListener("keydown", onKey, true);
    const wanted = (canvas.clientWidth * devicePixelRatio) / width;
    model.set("scale", Math.min(3, Math.max(1, Math.ceil(4 * wanted - 0.05) / 4)));
    model.save_changes();
  });
  sizes.observe(canvas);
  return () => sizes.disconnect();
}

export default { render };
