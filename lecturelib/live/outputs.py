"""What a figure leaves in the notebook: its caption, and a still picture for when no kernel runs."""

import base64
import html
from collections.abc import Callable, Iterable
from typing import Any

from IPython.display import display


def caption_html(result: Any) -> str:
    """Text and tables as HTML. Whatever else a function returns, such as an artist, is ignored."""
    if isinstance(result, tuple | list):
        return "".join(map(caption_html, result))
    if isinstance(result, str):
        return "".join(f"<div>{html.escape(line)}</div>" for line in result.splitlines())
    if hasattr(result, "columns") and hasattr(result, "itertuples"):
        return table_html(result.columns, result.itertuples(index=False), _cell)
    return ""


def table_html(
    header: Iterable[Any], rows: Iterable[Any], as_html: Callable[[Any], str], title: str = ""
) -> str:
    tagged = [("th", header), *(("td", row) for row in rows)]
    lines = ("".join(f"<{tag}>{as_html(cell)}</{tag}>" for cell in row) for tag, row in tagged)
    caption = title and f"<caption>{html.escape(title)}</caption>"
    return f"<table>{caption}" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>"


def _cell(value: Any) -> str:
    return html.escape(f"{value + 0.0:.4g}" if isinstance(value, float) else str(value))


def _show_html(body: str, css_class: str) -> None:
    # Left alone, MathJax would read a user's $…$ as mathematics.
    classes = f"{css_class} tex2jax_ignore mathjax_ignore"
    body = body.replace("$", "<span>$</span>")
    display({"text/html": f'<div class="{classes}">{body}</div>'}, raw=True)


def show_picture(png: bytes, alt: str, size: tuple[int, int]) -> None:
    bundle = {"image/png": base64.b64encode(png).decode(), "text/plain": alt}
    display(bundle, raw=True, metadata={"image/png": {"width": size[0], "alt": alt}})


def show_caption(alt: str, caption: str, numbers: str) -> None:
    folded = numbers and f"<details><summary>Numbers in this figure</summary>{numbers}</details>"
    body = f"{caption}<div><small>{html.escape(alt)}</small></div>{folded}"
    _show_html(body, "lecturelib-caption")


def show_widget(widget: Any, png: bytes, alt: str, size: tuple[int, int]) -> None:
    """A widget, then its still picture; or only `alt`, if it has none. `show_note` must follow."""
    # The widget comes without its usual text, which a saved notebook would show.
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    display({"application/vnd.jupyter.widget-view+json": view}, raw=True)
    if png:
        return show_picture(png, alt, size)
    display({"text/plain": alt}, raw=True)


def show_note(widget_class: str, note_class: str, note: str, caption: str = "") -> None:
    """The last of three outputs, after a widget and its picture. It holds style rules for all three.

    They show the widget while it has a kernel, and the other two otherwise. They travel with the
    saved notebook, because no script of ours runs when it is opened again.
    """
    first = f".jp-OutputArea-child:has(+ * + * .{note_class})"
    connected = f":has(.{widget_class}:not(.jupyter-widgets-disconnected))"
    # A stored lesson has no widget. What comes first there is the cell's own text or picture.
    rendered = ":has(> [class*=jp-Rendered])"
    alive, dead = first + connected, f"{first}:not({connected}, {rendered})"
    style = f"<style>{alive} + *, {alive} + * + *, {dead} {{ display: none !important; }}</style>"
    _show_html(f"{style}{caption}<div><small>{html.escape(note)}</small></div>", note_class)
