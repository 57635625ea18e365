"""Executed notebooks as a small site that needs no network and no scripts."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

import jinja2
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from .results import Notebooks, scoreboard


def write_report(notebooks: Notebooks, folder: Path) -> Path:
    """Write a page for each notebook and the scoreboard, whose path is returned."""
    markdown = MarkdownIt(
        "commonmark",
        {"highlight": lambda code, language, _: str(_code(code)) if language == "python" else ""},
    )
    markdown.enable("table").use(dollarmath_plugin, renderer=_maths)

    def prose(text: str) -> Markup:
        page = re.sub(
            r'href="(\w+)\.ipynb"',
            lambda m: f'href="{m[1] if m[1] in notebooks else "index"}.html"',
            markdown.render(text),
        )
        return Markup(page)

    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("seglib.course"), autoescape=True, trim_blocks=True
    )
    pages.filters |= {"prose": prose, "code": _code}
    titles = {name: _title(name, notebook) for name, notebook in notebooks.items()}
    pages.globals |= {
        "titles": titles,
        "code_style": Markup(HtmlFormatter(style="friendly", nobackground=True).get_style_defs("code")),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, notebook in notebooks.items():
        pages.get_template("notebook.html").stream(name=name, cells=notebook.cells).dump(
            str(folder / f"{name}.html"), "utf-8"
        )
    rows = scoreboard(notebooks)
    runs = {name: notebook.metadata.seglib for name, notebook in notebooks.items()}
    index = pages.get_template("index.html").stream(
        rows=rows, tally=Counter(row["verdict"] for row in rows), runs=runs
    )
    index.dump(str(folder / "index.html"), "utf-8")
    return folder / "index.html"


def _title(name: str, notebook: Any) -> str:
    heading = re.match(r"# (.*)", notebook.cells[0].source)
    return heading[1] if heading else name


def _code(text: str) -> Markup:
    return Markup(highlight(text, PythonLexer(), HtmlFormatter(nowrap=True)))


def _maths(tex: str, options: dict[str, Any]) -> str:
    return convert(tex, display="block" if options["display_mode"] else "inline")
