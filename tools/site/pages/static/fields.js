// A figure's sliders, menus and boxes. `change(sets, notice)` gets new values by their controls' positions.
class Fields {
  constructor(root, { controls, drag }, change) {
    Object.assign(this, { controls, change });
    this.nodes = controls.map((_, i) => root.querySelector(`.control[data-control="${i}"]`));
    this.nodes.forEach((node, i) => node && this.listen(node, i));
    if (drag) this.followPointer(root.querySelector(".stage"), drag);
  }

  listen(node, i) {
    const { kind, values } = this.controls[i];
    const [input, reading] = node.querySelectorAll("input, select");
    const read = { slider: () => values[input.value], menu: () => input.selectedIndex, toggle: () => input.checked, words: () => input.value };
    input.addEventListener("input", () => this.change({ [i]: read[kind]() }));
    reading?.addEventListener("click", () => reading.select());
    reading?.addEventListener("change", () => {
      this.typed(i, reading.value);
      if (reading === document.activeElement) reading.select();
    });
  }

  typed(i, text) {
    const { label, values, whole } = this.controls[i];
    const number = typedNumber(text, values.at(-1));
    if (Number.isNaN(number)) return this.change({}, `“${text}” is not a number, so ${label} stays as it was.`);
    const inside = Math.min(Math.max(number, values[0]), values.at(-1));
    const value = values.find((step) => Math.abs(step - inside) <= 1e-9 * Math.abs(step)) ?? (whole ? Math.round(inside) : inside);
    const clamped = Math.abs(value - number) > 1e-9 * Math.abs(number);
    this.change({ [i]: value }, clamped ? `${label} cannot be ${text}, so it is ${this.reading(i, value)}.` : "");
  }

  reading(i, value) {
    const { values, readings } = this.controls[i];
    return readings[values.indexOf(value)] ?? String(value).replaceAll("-", "−");
  }

  showValues(values) {
    this.values = values;
    this.nodes.forEach((node, i) => {
      if (!node) return;
      const { kind } = this.controls[i];
      const [input, reading] = node.querySelectorAll("input, select");
      if (kind === "toggle") input.checked = values[i];
      else if (kind === "menu") input.selectedIndex = values[i];
      else if (kind === "words" && input.value !== values[i]) input.value = values[i];
      else if (kind === "slider") {
        input.value = nearestStep(this.controls[i], values[i]);
        reading.value = input.ariaValueText = input.disabled ? "–" : this.reading(i, values[i]);
      }
    });
  }

  // Greys out the controls that do not apply. It leaves alone a number that is being typed.
  showIdle(idle) {
    const changed = this.nodes.filter((node, i) => node && node.matches(".idle") !== idle[i]);
    for (const node of changed) {
      const off = node.classList.toggle("idle");
      for (const input of node.querySelectorAll("input, select")) input.disabled = off;
    }
    if (changed.length) this.showValues(this.values);
  }

  // A finger may be starting to scroll, so it counts once it has moved sideways or is lifted.
  followPointer(stage, { box: [low, high], sliders }) {
    const place = (event) => {
      const box = stage.getBoundingClientRect();
      return [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
    };
    const inside = (event) => place(event).every((share, i) => low[i] <= share && share <= high[i]);
    const follow = (event) => {
      const sets = {};
      for (const { name, along, at } of sliders) {
        const i = this.controls.findIndex((control) => control.name === name);
        const distances = at.map((share) => Math.abs(share - place(event)[along]));
        sets[i] = this.controls[i].values[distances.indexOf(Math.min(...distances))];
      }
      this.change(sets);
    };
    let startX;
    stage.addEventListener("pointerdown", (event) => {
      if (event.button || !inside(event)) return;
      event.preventDefault();
      stage.setPointerCapture(event.pointerId);
      startX = event.clientX;
      if (event.pointerType !== "touch") follow(event);
    });
    stage.addEventListener("pointermove", (event) => {
      stage.style.cursor = inside(event) ? "crosshair" : "";
      if (startX === undefined || (event.pointerType === "touch" && Math.abs(event.clientX - startX) < 8)) return;
      follow(event);
    });
    stage.addEventListener("pointerup", (event) => startX !== undefined && follow(event));
    stage.addEventListener("lostpointercapture", () => (startX = undefined));
  }
}
