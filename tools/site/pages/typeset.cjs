// Typesets formulas with MathJax, as JupyterLab does. maths.py runs this, with JSON in and out.
// In: for each page, a list of [TeX, display]. Out: a style sheet and, for each formula, [HTML, error].
const load = (name) => require(`${process.argv[2]}/mathjax-full/js/${name}.js`);
const { mathjax } = load("mathjax");
const adaptor = load("adaptors/liteAdaptor").liteAdaptor();
load("a11y/assistive-mml").AssistiveMmlHandler(load("handlers/html").RegisterHTMLHandler(adaptor));

// Those two would draw a mistake without reporting it.
const packages = load("input/tex/AllPackages").AllPackages.filter((name) => !["noundefined", "noerrors"].includes(name));
const output = new (load("output/chtml").CHTML)({ fontURL: "../vendor/mathjax-full/es5/output/chtml/fonts/woff-v2" });
const escape = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
let styles = "";

// A page is one document, so that its macros and labels hold throughout, and only there.
function typeset(formulas) {
  const input = new (load("input/tex").TeX)({ packages, tags: "ams", inlineMath: [["⟦", "⟧"]], displayMath: [["⟪", "⟫"]], processEnvironments: false, processRefs: false, processEscapes: false });
  const page = formulas.map(([tex, display]) => `<p>${display ? "⟪" : "⟦"}${escape(tex.trim())}${display ? "⟫" : "⟧"}</p>`);
  const document = mathjax.document(page.join(""), { InputJax: input, OutputJax: output });
  document.render();
  styles = adaptor.textContent(output.styleSheet(document));
  return adaptor.tags(adaptor.body(document.document), "p").map((node) => {
    const html = adaptor.innerHTML(node);
    const error = html.startsWith("<mjx-container") ? html.match(/data-mjx-error="(.*?)"/)?.[1] : "Its braces do not match";
    return [html, error ?? (html.includes("???") ? "No numbered equation has this label" : "")];
  });
}

const pages = JSON.parse(require("fs").readFileSync(0, "utf8")).map(typeset);
process.stdout.write(JSON.stringify({ styles, pages }));
