// The search box. MiniSearch and the text load as scripts on first use, which works from file:// too.
{
  const dialog = document.getElementById("search");
  const [input, status, list] = ["input", "p", "ol"].map((name) => dialog.querySelector(name));
  const make = (name, properties) => Object.assign(document.createElement(name), properties);
  const script = (src) => new Promise((onload, onerror) => document.head.append(make("script", { src, onload, onerror })));
  let loading;

  async function load() {
    await Promise.all([script("vendor/minisearch/dist/umd/index.js"), script("static/sections.js")]);
    const searchOptions = { prefix: true, fuzzy: 0.15, combineWith: "AND", boost: { title: 4, lesson: 1.5 } };
    const index = new MiniSearch({ fields: ["title", "lesson", "text"], searchOptions });
    index.addAll(sections.map((section, id) => ({ id, ...section })));
    return index;
  }

  function result({ id, terms }) {
    const { url, lesson, title, text } = sections[id];
    const term = terms.find((word) => text.toLowerCase().includes(word)) ?? "";
    const at = text.toLowerCase().indexOf(term);
    const from = at > 60 ? text.indexOf(" ", at - 60) : 0;
    const excerpt = make("span");
    const found = make("mark", { textContent: text.slice(at, at + term.length) });
    excerpt.append(from ? "…" : "", text.slice(from, at), found, text.slice(at + term.length, at + 110), "…");
    const link = make("a", { href: url, onclick: () => dialog.close() });
    link.append(make("small", { textContent: lesson }), make("b", { textContent: title }), excerpt);
    const item = make("li");
    item.append(link);
    return item;
  }

  async function search() {
    try {
      const found = (await (loading ??= load())).search(input.value);
      list.replaceChildren(...found.slice(0, 30).map(result));
      status.textContent = input.value.trim() && !found.length ? "Nothing was found." : "";
    } catch {
      loading = null;
      status.textContent = "Search did not load. Check the connection, and try again.";
    }
  }

  function open() {
    dialog.showModal();
    search();
  }

  document.getElementById("open-search").addEventListener("click", open);
  input.addEventListener("input", search);
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    list.querySelector("a")?.click();
  });
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || dialog.open) return;
    event.preventDefault();
    open();
  });
}
