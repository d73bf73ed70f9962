// Loads and saves marks and comments through the formgrader's own API.
const { api, submission } = document.body.dataset;
const PAUSE = 300; // ms after the last key
const boxes = [];

async function request(path, body) {
  const token = document.cookie.match(/\b_xsrf=([^;]*)/)?.[1] ?? "";
  const options = { headers: { "X-XSRFToken": token }, cache: "no-store", redirect: "error" };
  // With keepalive a request outlives its tab, but browsers allow that only for a small body.
  if (body) Object.assign(options, { method: "PUT", body, keepalive: body.length < 15000 });
  const response = await fetch(`${api}/${path}`, options);
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

/** What a field holds: text, a number, null if it is empty, or undefined if it is no mark. */
function valueIn(field, most) {
  if (field.tagName === "TEXTAREA") return field.value || null;
  const text = field.value.trim().replace(",", ".");
  if (!text) return null;
  return /^(\d+\.?\d*|\.\d+)$/.test(text) && Number(text) <= most ? Number(text) : undefined;
}

/** One grade or one comment, with the fields that edit it. */
class Box {
  constructor(element, kind, record) {
    Object.assign(this, { element, kind, record, pending: null, failed: false });
    this.fields = [...element.querySelectorAll("[data-field]")];
    this.doubt = element.querySelector(".doubt");
    for (const field of this.fields) {
      field.value = field.before = record[field.dataset.field] ?? null;
      field.disabled = false;
      field.onfocus = () => (field.before = this.value(field) === undefined ? field.before : this.value(field));
      field.oninput = () => {
        clearTimeout(this.timer);
        this.timer = setTimeout(() => this.save(), PAUSE);
      };
      field.onchange = () => this.save();
    }
    this.sent = this.body();
    if (!this.doubt) return;
    this.fields[0].placeholder = record.auto_score ?? "";
    this.doubt.hidden = !(record.needs_manual_grade && record.manual_score !== null);
    if (!this.doubt.hidden) element.closest("details")?.setAttribute("open", "");
    this.doubt.querySelector("button").onclick = () => this.save(true);
  }

  value(field) {
    return valueIn(field, this.record.max_score);
  }

  get invalid() {
    return this.fields.some((field) => this.value(field) === undefined);
  }

  /** "75" begins with a valid 7, so a field that is refused goes back to what it held before. */
  body() {
    const held = (field) => (this.value(field) === undefined ? field.before : this.value(field));
    return JSON.stringify(Object.fromEntries(this.fields.map((f) => [f.dataset.field, held(f)])));
  }

  async save(anyway = false) {
    clearTimeout(this.timer);
    const body = this.body();
    if (anyway || this.failed || body !== this.sent) {
      this.sent = body;
      this.pending = request(`${this.kind}/${this.record.id}`, body).then(
        () => (this.failed = false),
        () => (this.failed = true),
      );
    }
    await this.pending;
    if (this.doubt && this.pending && !this.failed) this.doubt.hidden = true;
    this.report();
  }

  report() {
    const status = this.element.querySelector('[role="status"]');
    for (const field of this.fields) field.ariaInvalid = this.value(field) === undefined;
    status.className = this.failed || this.invalid ? "unsaved" : "";
    if (this.failed) status.textContent = "Not saved. Is the formgrader still running?";
    else if (this.invalid) status.textContent = `Not saved. Type a number from 0 to ${this.record.max_score}.`;
    else status.textContent = this.pending ? "Saved." : "";
  }
}

const saveAll = () => Promise.all(boxes.map((box) => box.save()));
const unsaved = () => boxes.find((box) => box.failed || box.invalid);

async function go(link) {
  await saveAll();
  if (unsaved()) unsaved().fields[0].focus();
  else location.href = link.href;
}

for (const link of document.querySelectorAll("nav a")) {
  link.onclick = (event) => (event.preventDefault(), go(link));
}
addEventListener("keydown", (event) => {
  const id = event.ctrlKey && { ".": "next", ",": "previous" }[event.key];
  if (id) go(document.getElementById(id));
});
addEventListener("pagehide", saveAll);
document.addEventListener("visibilitychange", saveAll);
addEventListener("beforeunload", (event) => {
  saveAll();
  if (unsaved()) event.preventDefault();
});

try {
  for (const kind of ["grade", "comment"]) {
    for (const record of await request(`${kind}s?submission_id=${submission}`)) {
      const element = document.querySelector(`.${kind}[data-name="${CSS.escape(record.name)}"]`);
      if (element) boxes.push(new Box(element, kind, record));
    }
  }
  document.querySelector("section input")?.focus({ preventScroll: true });
} catch {
  const trouble = document.getElementById("trouble");
  trouble.textContent = "The marks could not be loaded. Is the formgrader still running? Reload the page.";
  trouble.hidden = false;
}
