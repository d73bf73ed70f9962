// Starts reveal.js. A slide is 768 high and as wide as the screen's shape allows, from 4:3 to 16:9.
{
  const HEIGHT = 768;
  const SIZES = [32, 30, 28, 26, 24]; // of the type, in pixels: a slide takes the largest that fits
  const kept = new WeakSet(); // key presses that belong to a control
  const printing = /print-pdf/.test(location.search);
  const width = () => (printing ? 1366 : Math.min(Math.max(Math.round((HEIGHT * innerWidth) / innerHeight), 1024), 1366));

  function fit(slide) {
    const sheet = slide?.querySelector(".sheet");
    if (!sheet) return;
    const overflows = (node) => node.scrollHeight > node.clientHeight + 1 || node.scrollWidth > node.clientWidth + 1;
    const tooWide = (node) => node.scrollWidth > node.clientWidth + 1;
    for (const size of SIZES) {
      sheet.style.fontSize = `${size}px`;
      if (!overflows(sheet) && ![...sheet.querySelectorAll(".display, .wide, pre")].some(tooWide)) break;
    }
  }

  function arrive() {
    const slides = Reveal.getSlides();
    const now = slides.indexOf(Reveal.getCurrentSlide());
    (printing ? slides : [slides[now]]).forEach(fit);
    if (!printing) hideOthers();
    for (const slide of printing ? [] : slides.slice(now, now + 2)) {
      slide.querySelector(".player")?.dispatchEvent(new Event("approach"));
    }
  }

  // A control keeps the keys that it uses. A presenter's clicker sends Page Up and Down, which always turn the slide.
  function onKey(event) {
    const control = event.target.closest?.(".sheet :is(input, select, button, summary, .editable, .wide)");
    if (!control || event.ctrlKey || event.metaKey || event.altKey) return;
    const types = control.matches("[type=text], select");
    const moves = control.matches("input, .editable, .wide") && /^(Arrow|Home|End)/.test(event.key);
    if (["PageUp", "PageDown", "Escape"].includes(event.key)) {
      event.preventDefault();
      event.stopPropagation();
      control.blur();
      ({ PageUp: Reveal.prev, PageDown: Reveal.next })[event.key]?.();
    } else if (types || moves || [" ", "Enter"].includes(event.key)) {
      kept.add(event);
    } else if (event.key.length === 1) {
      control.blur(); // reveal.js ignores S and F while a field has the focus
    }
  }

  // Only the slide on the screen can take the focus.
  function hideOthers() {
    for (const slide of Reveal.getSlides()) slide.inert = slide !== Reveal.getCurrentSlide();
  }

  // A lecturer should not wait in front of the room, so Python starts at once and runs the whole lesson.
  async function startPython() {
    const players = [...document.querySelectorAll(".player")];
    if (!players.length || !python.possible || /receiver/.test(location.search)) return;
    const show = (text) => (document.getElementById("python").textContent = text);
    python.addEventListener("change", () => show(python.text));
    const last = JSON.parse(players.at(-1).querySelector("script").textContent).cell;
    try {
      for (let cell = 0; cell <= last; cell++) {
        await python.ask({ cell });
        show(`Python is running the lesson: cell ${cell + 1} of ${last + 1}…`);
      }
      show("● Python is ready");
    } catch {
      show(python.text);
    }
  }

  addEventListener("keydown", onKey, true);
  addEventListener("resize", () => {
    if (!printing) Reveal.configure({ width: width() });
    arrive();
  });
  document.fonts.addEventListener("loadingdone", () => Reveal.isReady() && arrive());
  Reveal.on("slidechanged", arrive);
  Reveal.on("pdf-ready", arrive);
  Reveal.initialize({
    width: width(),
    height: HEIGHT,
    margin: 0,
    maxScale: 5,
    center: false,
    hash: true,
    controls: false,
    slideNumber: "c/t",
    transition: "none",
    scrollActivationWidth: null,
    pdfSeparateFragments: false,
    pdfMaxPagesPerSlide: 1,
    keyboardCondition: (event) => !kept.has(event),
    plugins: [RevealNotes],
  }).then(arrive);
  if (!printing) startPython();
}
