// What the course adds to JupyterLite: it says what is loading, and it looks after the student's work.
{
  const HELP = `<form method="dialog"><h2>Your work stays in this browser</h2>
    <p>Python runs here, in this tab. Your changes are saved in this browser, and are not sent anywhere.
    You lose them if you clear the browser's data, or close a private window.</p><ul>
    <li><b>To keep a notebook, or to hand it in,</b> choose File ▸ Download.</li>
    <li><b>To work on homework,</b> drag its notebook into the list of files on the left.</li>
    <li><b>To start a lesson again,</b> choose Course ▸ Get a Fresh Copy. Your copy is kept too.</li>
    <li><b>If a cell never ends,</b> choose Kernel ▸ Restart Kernel. The stop button cannot end it here.
    What you typed is kept.</li></ul>
    <p>Use one tab at a time. To read this again, choose Course ▸ Your Work.</p><button>OK</button></form>`;
  const FROM_A_FOLDER = `The lab cannot start from a folder. In the site's top folder, run
    "python -m http.server --bind 127.0.0.1", then open http://127.0.0.1:8000`;
  const STUCK = "The stop button cannot end a cell here. Choose Kernel ▸ Restart Kernel. What you typed is kept.";
  const asked = new URLSearchParams(location.search);
  const make = (name, properties) => Object.assign(document.createElement(name), properties);
  const status = make("div", { className: "course-status", role: "status" });
  const key = (name) => `lecturelib ${new URL(".", location).pathname} ${name}`;

  let running = ""; // what to say when Python has nothing to report
  function say({ text, share, failed }) {
    text ||= running;
    if (status.matches(".failed") && !failed && share !== 0) return; // until Python starts again
    status.classList.toggle("failed", Boolean(failed));
    status.replaceChildren(...(text ? [text] : []), ...(share ? [make("progress", { value: share })] : []));
  }

  function showHelp() {
    const dialog = make("dialog", { className: "course-help", innerHTML: HELP, ariaLabel: "Your work" });
    dialog.onclose = () => {
      localStorage.setItem(key("told"), "yes");
      dialog.remove();
    };
    dialog.onkeydown = (event) => event.stopPropagation(); // JupyterLab would take Enter and Esc
    document.body.appendChild(dialog).showModal();
  }

  // JupyterLite does not hand out its kernel's worker, from which runtime.mjs reports.
  globalThis.Worker = class extends Worker {
    constructor(...parameters) {
      super(...parameters);
      this.addEventListener("message", ({ data }) => data?.lecturelib && say(data.lecturelib));
      this.addEventListener("error", () => say({ text: "Python did not load. Check your connection, then reload this page.", failed: true }));
    }
  };

  function lookAfter(app) {
    const { commands, shell, serviceManager } = app;
    const versions = JSON.parse(document.getElementById("jupyter-config-data").textContent).courseFiles;
    const current = () => shell.currentWidget?.context;
    const notify = (message, actions) => commands.execute("apputils:notify", { message, type: "info", options: { autoClose: false, actions } });

    // The student's copy is saved under another name first, so nothing is lost if a step fails.
    async function getFreshCopy(context) {
      const { path } = context;
      const answer = await fetch(`../files/${path.split("/").map(encodeURIComponent).join("/")}`, { cache: "no-cache" });
      const content = await answer.json();
      await context.save();
      const copy = await serviceManager.contents.copy(path, path.replace(/[^/]*$/, ""));
      await serviceManager.contents.save(path, { type: "notebook", format: "json", content });
      await context.revert();
      localStorage.setItem(key(path), versions[path]);
      notify(`This is a fresh copy. Your work is in ${copy.path}.`);
    }
    const refresh = (context) => getFreshCopy(context).catch(() => notify("The fresh copy did not load. Check your connection. Your copy is unchanged."));

    commands.addCommand("course:help", { label: "Your Work", execute: showHelp });
    commands.addCommand("course:book", { label: "Open the Book", execute: () => void open("../../index.html") });
    commands.addCommand("course:fresh-copy", {
      label: "Get a Fresh Copy",
      isEnabled: ({ path = current()?.path }) => path in versions && path.endsWith(".ipynb"),
      execute: async ({ path = current().path }) => refresh((await commands.execute("docmanager:open", { path })).context),
    });
    const bar = [...shell.widgets("menu")].find((widget) => widget.menus);
    const Menu = Object.getPrototypeOf(bar.helpMenu.constructor);
    const menu = new Menu({ commands });
    menu.title.label = "Course";
    for (const name of ["fresh-copy", "help", "book"]) menu.addItem({ command: `course:${name}` });
    bar.addMenu(menu, false, { rank: 900 });

    commands.commandExecuted.connect((_, { id }) => {
      if (/^(notebook|runmenu):run/.test(id)) current()?.save().catch(() => {}); // JupyterLab reports a failure
      if (/interrupt/.test(id)) notify(STUCK);
    });

    const seen = new WeakSet();
    async function welcome(panel) {
      if (!panel?.content?.widgets || seen.has(panel)) return;
      seen.add(panel);
      await panel.context.ready;
      const { path } = panel.context;
      const saved = localStorage.getItem(key(path)); // the version that the student's copy began as
      panel.context.saveState.connect(() => path in versions && !localStorage.getItem(key(path)) && localStorage.setItem(key(path), versions[path]));
      if (saved && path in versions && saved !== versions[path]) {
        const message = `The site has a newer version of ${path}. You are looking at your own copy.`;
        notify(message, [{ label: "Get the new one, and keep mine too", commandId: "course:fresh-copy", args: { path } }]);
      }
      if (path !== asked.get("path")) return;
      const index = Math.max(0, panel.content.widgets.findIndex((cell) => cell.model.id === asked.get("cell")));
      const show = () => {
        panel.content.activeCellIndex = index;
        panel.content.scrollToItem(index, index ? "center" : "start");
      };
      await panel.revealed;
      show();
      if (saved || !(path in versions)) return; // the student's own code is never run unasked: it may not end
      await panel.sessionContext.ready;
      const cells = panel.content.widgets.filter((cell) => cell.model.type === "code");
      const runs = cells.map((cell) => cell.constructor.execute(cell, panel.sessionContext).catch(() => {}));
      for (const [i, run] of runs.entries()) {
        running = `Running the lesson: cell ${i + 1} of ${cells.length}…`;
        if (i) say({});
        await run;
      }
      running = "";
      say({});
    }
    // While the help is open, no notebook has the focus, so none is the current one.
    const welcomeAll = () => [...shell.widgets("main")].forEach(welcome);
    shell.layoutModified.connect(welcomeAll);
    shell.currentChanged.connect(welcomeAll);
    welcomeAll();
    if (!localStorage.getItem(key("told"))) showHelp();
  }

  addEventListener("DOMContentLoaded", async () => {
    document.body.append(status);
    if (location.protocol === "file:") return say({ text: FROM_A_FOLDER, failed: true });
    say({ text: "Loading JupyterLab…" });
    while (!window.jupyterapp) await new Promise((done) => setTimeout(done, 50));
    await jupyterapp.restored;
    if (status.textContent === "Loading JupyterLab…") say({});
    lookAfter(jupyterapp);
  });
  const lost = () => window.jupyterapp || location.protocol === "file:" || say({ text: "JupyterLab did not load. Check your connection, then reload this page.", failed: true });
  addEventListener("unhandledrejection", lost);
  addEventListener("error", (event) => event.target.matches?.("script") && lost(), true);
}
