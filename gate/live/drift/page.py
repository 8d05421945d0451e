"""One window's failures as a self-contained page, which a page to the on-call links to."""

from importlib.resources import files

from gate.live.alerts.wording import reading
from gate.live.window import VERDICTS, Window
from gate.report.html import render_trial
from gate.report.pages import asset, render_page


def render_window(window: Window) -> str:
    return render_page(
        files("gate.live.drift").joinpath("window.html.jinja").read_text(encoding="utf-8"),
        style=asset("report.css"),
        window=window,
        title=f"Live traffic from {window.started:%Y-%m-%d %H:%M} UTC",
        looks=VERDICTS,
        reading=reading,
        trace=render_trial,
    )
