"""The site's lab in a browser: JupyterLite, where the kernel runs in the page."""

from urllib.parse import quote

import lab

CELLS = "jupyterapp.shell.currentWidget.content.widgets"
RUN = f"""async ([start, source]) => {{
    const cell = {CELLS}.find(cell => cell.model.sharedModel.source.includes(start));
    if (source) cell.model.sharedModel.source = source;
    await cell.constructor.execute(cell, jupyterapp.shell.currentWidget.sessionContext);
    return cell.model.outputs.toJSON();
}}"""


def text_of(outputs):
    parts = (
        o.get("text") or o.get("evalue") or o.get("data", {}).get("text/plain", "") for o in outputs
    )
    return "".join(map("".join, parts))


class Lab(lab.Notebook):
    def __init__(self, page, top):
        self.page, self.top = page, top
        page.set_default_timeout(180_000)

    def follow_link(self, name):
        self.page.goto(f"{self.top}lab/lab/index.html?path={quote(name)}")

    def close_the_help(self):
        self.page.get_by_role("dialog", name="Your work").get_by_role("button").click()

    def wait_for_the_cell(self, pick):
        """A stored cell has a count too, but it is trusted only once it has run here."""
        self.page.wait_for_function(
            f"""() => {{
                const cells = window.jupyterapp?.shell.currentWidget?.content?.widgets ?? [];
                const cell = cells.map(cell => cell.model).filter(cell => cell.type === 'code').{pick};
                return cell?.trusted && cell.executionCount && cell.executionState === 'idle';
            }}""",
            polling=200,
        )

    def wait_for_the_last_cell(self):
        self.wait_for_the_cell("at(-1)")
        self.wait_until_idle()

    def run(self, start, source=None):
        """Run the cell that holds `start`, perhaps with a new source. Returns what it shows."""
        return text_of(self.page.evaluate(RUN, [start, source]))

    def cells(self):
        return self.page.evaluate(f"{CELLS}.map(cell => cell.model.toJSON())")

    def show_the_cell(self, words):
        self.page.evaluate(
            f"""words => jupyterapp.shell.currentWidget.content.scrollToItem(
                {CELLS}.findIndex(cell => cell.model.sharedModel.source.includes(words)))""",
            words,
        )

    def first_figure(self):
        self.show_the_cell("@live(")
        return self.figure()
