// The frames of one figure that were drawn in advance.
// A frame's state is an index into each control's values, or null where the control does not apply.
class Frames {
  constructor({ frames, captions, controls }, folder) {
    this.all = frames.map(([state, picture, caption]) => ({ state, picture, caption: captions[caption] }));
    Object.assign(this, { controls, folder, images: new Map(), loaders: 0 });
  }

  indices(values) {
    return values.map((value, i) => this.controls[i].values.indexOf(value));
  }

  exact(values) {
    const wanted = this.indices(values);
    return this.all.find(({ state }) => state.every((index, i) => index === null || index === wanted[i]));
  }

  // For a page without Python: the frame that keeps the controls in `asked`, and differs least otherwise.
  nearest(values, asked) {
    const wanted = values.map((value, i) => nearestStep(this.controls[i], value));
    const cost = (index, i) => {
      if (index === null) return asked.includes(i) ? 50 : 0; // better a frame in which it applies
      if (index === wanted[i]) return 0;
      const { kind, readings } = this.controls[i];
      const distance = Math.abs(index - wanted[i]) / readings.length;
      if (asked.includes(i)) return 1000 * (1 + distance);
      if (kind === "slider") return 1 + distance;
      return kind === "button" ? 0.5 : 3;
    };
    const costs = this.all.map(({ state }) => state.reduce((sum, index, i) => sum + cost(index, i), 0));
    return this.all[costs.indexOf(Math.min(...costs))];
  }

  load({ picture }, priority) {
    if (!this.images.has(picture)) {
      const image = Object.assign(new Image(), { decoding: "sync", fetchPriority: priority });
      const ready = new Promise((resolve) => {
        image.onload = () => resolve(image);
        image.onerror = () => {
          this.images.delete(picture);
          resolve(null);
        };
      });
      image.src = `${this.folder}${picture}.webp`;
      this.images.set(picture, ready);
    }
    return this.images.get(picture);
  }

  // Loads the frames that one move can reach, the nearest first and six at a time.
  prefetch(values, presets) {
    const wanted = this.indices(values);
    const distance = ({ state }) => {
      const steps = state.map((index, i) => (index === null ? 0 : Math.abs(index - wanted[i]))).filter(Boolean);
      return steps.length > 1 ? Infinity : (steps[0] ?? 0);
    };
    const near = this.all.filter((frame) => distance(frame) < Infinity).sort((a, b) => distance(a) - distance(b));
    this.queue = [...near, ...presets.map(({ frame }) => this.all[frame])];
    const work = async () => {
      this.loaders++;
      while (this.queue.length) await this.load(this.queue.shift(), "low");
      this.loaders--;
    };
    while (this.loaders < 6 && this.queue.length) work();
  }
}

// The index of the drawn value that is closest. A button goes round the values that it has.
function nearestStep({ kind, values }, value) {
  if (kind === "button") return values.includes(value) ? values.indexOf(value) : value % values.length;
  if (kind !== "slider") return Math.max(0, values.indexOf(value));
  const distances = values.map((step) => Math.abs(step - value));
  return distances.indexOf(Math.min(...distances));
}
