"""What a notebook calls to show a result. Each output carries the metadata that the report is built from."""

import base64
import html
import io
from collections.abc import Callable
from typing import TypeVar

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import Markdown, display
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image

from ..picture.plots import STYLE
from . import HOME
from .listing import source_lines

Answer = TypeVar("Answer")

VERDICTS = ("reproduced", "differs", "refuted", "substitute data", "not run")


def begin(profile: str) -> bool:
    """Apply the course's plot style, and say whether this is the full profile."""
    if profile not in ("quick", "full"):
        raise ValueError(f"profile must be 'quick' or 'full', not {profile!r}")
    plt.style.use(STYLE)
    return profile == "full"


def printed(name: str) -> pd.DataFrame:
    """A table of the papers' own numbers, from data/."""
    return pd.read_csv(HOME / "data" / f"{name}.csv", dtype={"image": str})


def say(text: str) -> None:
    """Show a paragraph that quotes numbers from this run."""
    display(Markdown(text))


def source(*functions: Callable) -> None:
    """Show the library's real code."""
    listings = ["".join(source_lines(function).values()) for function in functions]
    say("```python\n" + "\n\n".join(listings) + "```")


def figure(drawn: Figure | Axes, name: str, caption: str, *, alt: str, publish: bool = True) -> None:
    """Show a figure, or the one that holds some axes. One with Berkeley's pixels must not be published."""
    png = io.BytesIO()
    whole = drawn.get_figure(root=True)
    assert whole is not None
    whole.savefig(png, format="png", dpi=100)
    plt.close(whole)
    _picture("image/png", png, name, caption, alt, publish)


def animation(frames: list[Image.Image], name: str, caption: str, *, alt: str) -> None:
    """Show pictures in turn, pausing on the last."""
    gif = io.BytesIO()
    pauses = [120] * (len(frames) - 1) + [2500]  # milliseconds
    frames[0].save(gif, "GIF", save_all=True, append_images=frames[1:], duration=pauses, loop=0)
    _picture("image/gif", gif, name, caption, alt, True)


def _picture(mime: str, file: io.BytesIO, name: str, caption: str, alt: str, publish: bool) -> None:
    note = {"kind": "figure", "name": name, "caption": caption, "alt": alt, "publish": publish}
    bundle = {mime: base64.b64encode(file.getvalue()).decode(), "text/plain": alt}
    display(bundle, raw=True, metadata={"seglib": note, mime: {"alt": alt}})
    display(Markdown(f"*{caption}*"), metadata={"seglib": {"kind": "caption"}})


def table(frame: pd.DataFrame, name: str, caption: str, *, digits: int = 3, show: bool = True) -> None:
    """Show a table and keep it as CSV."""
    frame = frame.round(digits)
    body = frame.to_html(index=False, border=0, na_rep="–") if show else ""
    note = {"kind": "table", "name": name, "csv": frame.to_csv(index=False, lineterminator="\n")}
    bundle = {"text/html": f"{body}<p class='caption'><em>{html.escape(caption)}</em></p>"}
    display(bundle, raw=True, metadata={"seglib": note})


def claim(name: str, got: str, verdict: str) -> None:
    """Record a verdict on one row of data/claims.csv for the scoreboard."""
    if verdict not in VERDICTS:
        raise ValueError(f"a verdict is one of {VERDICTS}, not {verdict!r}")
    row = printed("claims").set_index("name").loc[name]
    text = f"> **{row['item']}: {verdict}.** Printed: {row['printed']}. Here: {got}."
    display(
        Markdown(text), metadata={"seglib": {"kind": "claim", "name": name, "got": got, "verdict": verdict}}
    )


def check(answer: Answer) -> Callable[[Callable[[Answer], None]], None]:
    """Decorate an exercise's test, whose assertions say what is wrong. It runs at once and never raises."""

    def run(test: Callable[[Answer], None]) -> None:
        try:
            if answer is ...:
                raise NotImplementedError
            test(answer)
            state, text = "right", "**Right.**"
        except NotImplementedError:
            state, text = "unanswered", "*Not answered yet.*"
        except AssertionError as error:
            state, text = "wrong", f"**Not yet.** {html.escape(str(error), quote=False)}"
        except Exception as error:
            state, text = "wrong", f"**Not yet.** Using your answer raised `{error!r}`."
        display(Markdown(text), metadata={"seglib": {"kind": "check", "state": state}})

    return run


def published_scoreboard() -> None:
    rows = pd.read_csv(HOME / "figures/scoreboard.csv")
    for paper, claims in rows.groupby("paper"):
        lines = [
            f"| [{c.item}]({c.notebook}.ipynb) | {c.printed} | {c.got} | **{c.verdict}** |"
            for c in claims.itertuples()
        ]
        head = [f"### {paper}", "| Item | The paper prints | We get | Verdict |", "|:-|:-|:-|:-|"]
        say("\n".join(head + lines))
