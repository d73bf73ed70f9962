// A live figure on a page. It shows a frame that was drawn in advance if there is one, and asks Python otherwise.
// Everything that the reader does gets the next turn, and a picture never replaces one of a later turn.
class Player {
  static REST = 700; // ms with nothing new, after which a draft is drawn again and the caption is read out

  constructor(root) {
    const data = JSON.parse(root.querySelector("script").textContent);
    Object.assign(this, data, { root, turn: 0, shown: 0 });
    this.part = (name) => root.querySelector(`.${name}`);
    this.frames = new Frames(data, root.dataset.frames);
    this.fields = new Fields(root, data, (sets, notice) => this.change(sets, { notice }));
    this.values = this.shownValues = Object.values(this.valuesAt(this.start));
    this.own = false; // whether Python holds points or words of the reader's own
    this.send = sender((event, done) => this.post(event).finally(done));
    this.fields.showValues(this.values);
    this.fields.showIdle(this.frames.all[0].state.map((index) => index === null));
    this.listenToButtons();
    if (python.possible && this.controls.some(({ kind }) => kind === "points")) this.listenToPicture();
    python.addEventListener("change", () => this.onPython());
    this.onPython();
  }

  valuesAt(indices) {
    return Object.fromEntries(indices.flatMap((index, i) => (index === null ? [] : [[i, this.controls[i].values[index]]])));
  }

  byName(values, keep = () => true) {
    return Object.fromEntries(Object.entries(values).filter(([i]) => keep(this.controls[i])).map(([i, value]) => [this.controls[i].name, value]));
  }

  listenToButtons() {
    const press = (button, sets) => button.addEventListener("click", () => this.change(sets(), { preset: true }));
    for (const button of this.root.querySelectorAll("[data-preset]")) press(button, () => this.valuesAt(this.presets[button.dataset.preset].sets));
    press(this.part("reset"), () => this.valuesAt(this.start));
    for (const button of this.root.querySelectorAll(".action")) {
      const i = button.dataset.control;
      press(button, () => ({ ...this.valuesAt(this.start.map((index, j) => (this.controls[i].resets.includes(j) ? index : null))), [i]: this.values[i] + 1 }));
    }
    this.part("undo")?.addEventListener("click", () => this.tell({ kind: "undo" }));
    this.part("numbers").addEventListener("toggle", () => this.askForNumbers());
  }

  listenToPicture() {
    const stage = Object.assign(this.part("stage"), { ariaLabel: this.part("about").textContent, ariaDescription: this.part("keys").textContent });
    stage.classList.add("editable");
    const report = (event) => {
      this.takeOwnership();
      this.tell(event);
    };
    listenToPointer(stage, this.size[0], report);
    listenToKeys(stage, this.part("cross"), report);
  }

  // From here on Python follows every change, since it keeps the history for Undo.
  takeOwnership() {
    if (this.own || !python.possible) return;
    this.tell({ kind: "set", values: this.byName(this.values) });
    this.last = null;
    this.own = true;
  }

  change(sets, { preset, notice = "" }) {
    const asked = Object.keys(sets).map(Number);
    if (!preset && asked.some((i) => this.controls[i].kind === "words")) this.takeOwnership();
    const same = asked.every((i) => sets[i] === this.values[i]);
    this.values = this.values.map((value, i) => sets[i] ?? value);
    this.fields.showValues(this.values);
    this.say(notice);
    if (same && !preset) return;
    const frame = !this.own && this.frames.exact(this.values);
    if (frame) this.showDrawn(frame);
    else if (!python.possible) this.showNearest(asked);
    else if (preset && this.own) this.tell({ kind: "preset", values: this.byName(sets) });
    else this.compute();
  }

  compute() {
    this.tell({ kind: "set", values: this.byName(this.values, ({ kind }) => !(this.own && kind === "points")) });
  }

  // Values that are still waiting are replaced by newer ones, as `sender` does for the pointer's moves.
  tell(event) {
    event.turn = ++this.turn;
    this.root.ariaBusy = "true";
    if (event.kind === "set" && this.last?.kind === "set") return Object.assign(this.last, event);
    this.last = event;
    this.send(event);
  }

  async post(event) {
    if (event === this.last) this.last = null;
    if (event.turn < this.shown && !this.own) return; // a drawn frame has overtaken it
    const wanted = (this.part("stage").getBoundingClientRect().width * devicePixelRatio) / this.size[0];
    const scale = Math.min(3, Math.max(1, Math.ceil(4 * wanted - 0.05) / 4));
    const adds = this.part("adds select")?.selectedIndex;
    const answer = python.ask({ ...event, name: this.root.dataset.name, cell: this.cell, scale, adds });
    this.starting = !this.answered;
    this.onPython();
    const reply = await answer.catch(() => null);
    if (!reply) return;
    const waited = this.starting;
    Object.assign(this, { answered: true, starting: false });
    if (waited) this.say(this.notice);
    await this.showComputed(reply, event);
  }

  async showComputed({ frame, caption, values, idle, notice, warning, error, can_undo: canUndo, numbers }, { turn, kind }) {
    if (numbers !== null) this.part("numbers div").innerHTML = numbers;
    const image = Object.assign(new Image(), { src: URL.createObjectURL(new Blob([frame], { type: "image/jpeg" })) });
    await image.decode().catch(() => {}); // a figure that has never drawn has no picture
    if (turn < this.shown) return URL.revokeObjectURL(image.src);
    if (this.own && turn === this.turn && kind === "undo") {
      this.values = this.controls.map((control, i) => (control.kind === "points" ? this.values[i] : values[control.name]));
      this.fields.showValues(this.values);
    }
    this.part("undo")?.toggleAttribute("disabled", !(this.own && canUndo));
    this.show(turn, image, caption, this.controls.map(({ name }) => idle.includes(name)), kind);
    this.root.classList.toggle("failed", Boolean(error));
    const news = [error, warning, this.own && notice].filter(Boolean).join(" ");
    if (news || this.news) this.say(news || this.notice, true);
    this.news = news;
  }

  async showDrawn(frame) {
    const [turn, values] = [++this.turn, this.values];
    this.root.ariaBusy = "true";
    const image = await this.frames.load(frame, "high");
    if (image && turn > this.shown) {
      this.shownValues = values;
      this.root.classList.remove("failed");
      this.show(turn, image, frame.caption, frame.state.map((index) => index === null), "drawn");
    }
    if (turn !== this.turn) return;
    if (image) return this.frames.prefetch(values, this.presets);
    if (python.possible) return this.compute();
    this.root.ariaBusy = "false";
    this.fields.showValues((this.values = this.shownValues));
    this.say("That picture did not load. Check the connection, and try again.");
  }

  // Without Python, the controls go to the nearest setting that was drawn, and the figure says which.
  showNearest(asked) {
    const frame = this.frames.nearest(this.values, asked);
    const values = this.values.map((value, i) => this.controls[i].values[frame.state[i]] ?? value);
    const moved = [...values.keys()].filter((i) => values[i] !== this.values[i] && !(asked.includes(i) && this.controls[i].kind === "button"));
    const told = moved.map((i) => {
      const { label, kind } = this.controls[i];
      this.fields.nodes[i]?.animate([{ background: "#e69f0070" }, {}], 2000);
      if (kind === "button") return `“${label}” was undone`;
      return kind === "points" ? "the points changed" : `${label} went to ${this.fields.reading(i, values[i])}`;
    });
    this.fields.showValues((this.values = values));
    if (told.length) this.say(`Not every combination was drawn, so ${told.join(" and ")}.`);
    this.showDrawn(frame);
  }

  show(turn, image, caption, idle, kind) {
    const old = this.part("stage img");
    if (image !== old) old.replaceWith(Object.assign(image, { alt: old.alt, width: this.size[0], height: this.size[1] }));
    URL.revokeObjectURL(old.src);
    const node = this.part("caption");
    node.style.minHeight = `${node.offsetHeight}px`; // it may grow but not shrink, so that the page keeps still
    node.innerHTML = caption;
    this.fields.showIdle(idle);
    this.shown = turn;
    this.root.ariaBusy = String(turn !== this.turn);
    clearTimeout(this.resting);
    if (!["rest", "numbers"].includes(kind)) this.resting = setTimeout(() => turn === this.turn && this.rest(kind), Player.REST);
  }

  rest(kind) {
    this.part("spoken").textContent = this.part("caption").innerText;
    if (kind !== "drawn" && python.possible) this.tell({ kind: "rest" });
    this.askForNumbers();
  }

  askForNumbers() {
    if (!this.part("numbers").open) return;
    if (!python.possible) return this.part("numbers div").replaceChildren(`The numbers need Python. ${python.text}`);
    if (!this.answered) this.part("numbers div").replaceChildren("Python is starting. The numbers will appear here.");
    this.compute();
    this.tell({ kind: "numbers" });
  }

  onPython() {
    if (python.possible) return this.starting && this.say(`${python.text} The picture is not up to date yet.`, true);
    this.part("why").textContent = python.text;
    this.part("kernel-note").hidden = false;
    for (const box of this.root.querySelectorAll(".words input")) box.readOnly = true;
    if (!this.drag) this.part("hint")?.remove();
    if (this.turn === this.shown) return;
    this.own = this.starting = false;
    this.say(python.text);
    this.showNearest([]);
  }

  // A notice for the reader. `passing` is for what Python says, after which the last notice returns.
  say(text = "", passing = false) {
    if (!passing) this.notice = text;
    if (this.starting && !passing) return;
    if (this.part("status").textContent !== text) this.part("status").textContent = text;
  }
}

{
  const players = new Map([...document.querySelectorAll(".player")].map((root) => [root, new Player(root)]));
  const prefetch = (player) => player.frames.prefetch(player.values, player.presets);
  // A deck says when a figure is next. In the book, it is when the figure comes near the window.
  const approach = new IntersectionObserver(
    (entries) => entries.forEach((entry) => entry.isIntersecting && prefetch(players.get(entry.target))),
    { rootMargin: "300px" },
  );
  for (const [root, player] of players) {
    root.addEventListener("approach", () => prefetch(player));
    if (!root.closest(".reveal")) approach.observe(root);
  }
}
