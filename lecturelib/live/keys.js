// The keys of a figure or a form in JupyterLab. Each widget loads this file again, hence the flag.
if (!globalThis.lecturelibKeys) {
  globalThis.lecturelibKeys = true;
  const widgetOf = (event) => event.target.closest(".lecturelib-live, .lecturelib-form");
  // Plain keys belong to the focused control: JupyterLab would take ↓ for "next cell" and X for "cut".
  // Save and Run still reach it, which they would not with its data-lm-suppress-shortcuts.
  document.body.addEventListener("keydown", (event) => {
    const forLab = event.ctrlKey || event.metaKey || event.key === "Escape" || (event.shiftKey && event.key === "Enter");
    if (!forLab && widgetOf(event)) event.stopPropagation();
  });
  // Esc hands the focus to the cell, where JupyterLab's own keys work again.
  document.body.addEventListener("keydown", (event) => event.key === "Escape" && widgetOf(event)?.closest(".jp-Cell")?.focus(), true);
}
