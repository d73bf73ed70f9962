// What the book and the decks add to a lesson's text: questions to answer, and formulas that scroll.
{
  // The options are a list whose items start "A.", "B."…, and the answer starts with the right letter.
  const letterOf = (node) => node?.querySelector("strong")?.textContent.match(/^([A-H])\.$/)?.[1];
  for (const list of document.querySelectorAll(":is(.prose, .sheet > .body) > ul")) {
    const fold = list.parentNode.querySelector(":scope > details");
    const answer = fold?.querySelector("p") ?? list.closest(".sheet")?.querySelector(".fragment");
    if (!letterOf(answer) || ![...list.children].every(letterOf)) continue;
    list.classList.add("options");
    for (const item of list.children) {
      const right = letterOf(item) === letterOf(answer);
      const button = Object.assign(document.createElement("button"), { type: "button", ariaPressed: "false", className: right ? "right" : "" });
      const verdict = Object.assign(document.createElement("b"), { className: "verdict", role: "status" });
      button.append(verdict, ...item.childNodes);
      item.append(button);
      button.onclick = () => {
        button.ariaPressed = "true";
        verdict.textContent = right ? "✓ Right" : "✗ Not this one";
        if (fold) fold.open = true;
        else Reveal.navigateFragment(0);
      };
    }
  }

  // What scrolls must be in reach of the keyboard. A fold's formulas have a width only once it is open.
  const sizes = new ResizeObserver((entries) => {
    for (const formula of entries.flatMap(({ target }) => [...target.querySelectorAll(".math")])) {
      const inline = !formula.matches(".display");
      const room = formula.closest("p, li, td, th, div").clientWidth;
      const wide = inline ? formula.firstElementChild.offsetWidth > room : formula.scrollWidth > formula.clientWidth + 1;
      formula.classList.toggle("long", wide && inline);
      if (wide) formula.tabIndex = 0;
    }
  });
  for (const cell of document.querySelectorAll(".book .prose")) sizes.observe(cell);
}
