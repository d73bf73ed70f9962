// Makes the stock controls behave: keys, names for screen readers, and typed numbers.

// Left alone, a slider has no name, and a log slider announces its exponent.
function nameSliders(root) {
  for (const control of root.querySelectorAll(".lecturelib-controls > .widget-slider")) {
    const [slider, readout] = [control.querySelector(".noUi-target").noUiSlider, control.querySelector(".widget-readout")];
    const [handle, name] = [control.querySelector(".noUi-handle"), control.querySelector(".widget-label").textContent];
    Object.assign(readout, { role: "textbox", ariaLabel: name });
    const spoken = (at) => shownValue(control, at, 3).toLocaleString("en", { useGrouping: false, maximumSignificantDigits: 12 });
    slider.on("update.lecturelib", ([value]) => {
      const [ariaValueMin, ariaValueNow, ariaValueMax] = [slider.options.range.min, value, slider.options.range.max].map(spoken);
      Object.assign(handle, { ariaLabel: name, ariaValueMin, ariaValueNow, ariaValueMax, ariaValueText: ariaValueNow });
    });
  }
}

function shownValue(control, position, digits) {
  if (control.querySelector(".noUi-target").noUiSlider.options.step !== 1e-7) return Number(Number(position).toFixed(10));
  return control.matches(".lecturelib-whole") ? Math.round(10 ** position) : Number((10 ** position).toPrecision(digits));
}

// A log slider has no steps to speak of, so that it can hold any value. A key moves it by 1%.
function stepLogSlider(event, slow) {
  const slider = event.target.closest(".noUi-target:not([disabled])")?.noUiSlider;
  const steps = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, PageUp: 10, PageDown: -10 }[event.key];
  if (!slider || !steps || slider.options.step !== 1e-7) return;
  const { min, max } = slider.options.range;
  const from = Number(slider.get());
  let to = from + (steps * (max - min)) / 100;
  if (event.target.closest(".lecturelib-whole")) {
    const [now, next] = [Math.round(10 ** from), Math.round(10 ** to)];
    to = Math.log10(Math.max(0.1, next === now ? now + Math.sign(steps) : next));
  }
  slider.set(to);
  if (slow) return; // the slider's own handler must still report the release
  event.preventDefault();
  event.stopPropagation();
}

// The comma of "5,000" separates thousands on a slider that reaches them. Any other is a decimal comma.
function typedNumber(text, largest) {
  const plain = text.replace(/[−–—]/g, "-").replace(/\s/g, "");
  const thousands = largest >= 999.5 && /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(plain);
  return plain ? Number(plain.replaceAll(",", thousands ? "" : ".")) : NaN;
}

// ipywidgets reads "0,5" as 0 and cannot read its own "−". This runs just before it reads.
// It would also clamp or refuse a number in silence, so the kernel is given those, and says so.
function tidyReadout(target, send) {
  if (!target.matches(".widget-slider:not(:has(.noUi-handle-upper)) .widget-readout")) return;
  const { range } = target.parentNode.querySelector(".noUi-target").noUiSlider.options;
  const [low, high] = [range.min, range.max].map((at) => shownValue(target.parentNode, at, 12));
  const [typed, value] = [target.textContent, typedNumber(target.textContent, high)];
  target.textContent = value;
  if (target.edited && !(low <= value && value <= high)) send({ kind: "typed", label: target.ariaLabel, value: isFinite(value) ? value : typed });
  target.edited = false;
}

function improveSliders(root, model, send) {
  nameSliders(root);
  // What is typed replaces the number. A second click places the caret, to edit it.
  const select = ({ target, type }) => {
    if (target.matches(".widget-readout")) getSelection().selectAllChildren(target);
    target.clicked = type === "mousedown";
  };
  root.addEventListener("focusin", select);
  root.addEventListener("input", ({ target }) => (target.edited = true));
  root.addEventListener("blur", ({ target }) => tidyReadout(target, send), true);
  root.addEventListener("mousedown", (event) => {
    if (!event.target.matches(".widget-readout") || (event.target.clicked && event.target.matches(":focus"))) return;
    event.preventDefault();
    event.target.focus();
    select(event);
  });
  root.addEventListener("keydown", (event) => (event.key === "Enter" ? tidyReadout(event.target, send) : stepLogSlider(event, model.get("slow"))), true);
  root.addEventListener("keydown", (event) => event.key === "Enter" && select(event));
  // A button must not overtake the pointer's events that still wait.
  root.querySelector(".lecturelib-buttons")?.addEventListener("click", (event) => {
    if (!send.busy || !event.isTrusted) return;
    event.stopPropagation();
    send(() => event.target.click());
  }, true);
}
