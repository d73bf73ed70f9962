// The page's one Python, in a worker that starts when it is first asked for something.
// `text` says what it is doing, or why it cannot be used; a "change" event announces each new text.
const python = new (class extends EventTarget {
  program = document.querySelector(".player")?.dataset.program;
  possible = Boolean(this.program) && location.protocol !== "file:";
  waiting = new Map();
  text = "";

  constructor() {
    super();
    if (!this.program) this.text = "This site was built without Python.";
    else if (!this.possible) this.text = `For the rest, run "python -m http.server --bind 127.0.0.1" in the site's folder, and open http://127.0.0.1:8000.`;
  }

  say(text) {
    this.text = text;
    this.dispatchEvent(new Event("change"));
  }

  fail(text) {
    if (!this.possible) return;
    this.possible = false;
    this.say(text);
    for (const { reject } of this.waiting.values()) reject(new Error(text));
    this.worker.terminate();
  }

  start() {
    const lesson = new URL(this.program, location);
    this.worker = new Worker(new URL("../worker.mjs", lesson), { type: "module" });
    this.worker.onerror = () => this.fail("Python did not load. Check your connection, then reload this page.");
    this.worker.onmessage = ({ data: { lecturelib: news, id, reply, failure } }) => {
      if (news) return news.failed ? this.fail(news.text) : this.say(news.text || "Python is running the lesson…");
      if (failure) return this.fail(`Python stopped (${failure}). Check your connection, then reload this page.`);
      this.waiting.get(id).resolve(reply);
      this.waiting.delete(id);
    };
    this.say("Starting Python…");
  }

  ask(request) {
    if (!this.possible) return Promise.reject(new Error(this.text));
    if (!this.worker) this.start();
    const id = Math.random();
    this.worker.postMessage({ id, request, lesson: new URL(this.program, location).href });
    return new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
  }
})();
