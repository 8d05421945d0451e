"""Renders the pulse page. It has no script: an incident links to its trace further down."""

from collections.abc import Sequence
from datetime import datetime
from importlib.resources import files

from gate.core.run import Verdict
from gate.live.alerts import wording
from gate.live.pulse import chart
from gate.live.pulse.stream import Stream
from gate.report.html import render_trial
from gate.report.pages import asset, render_page

PULSE_FILE = "pulse.html"
_WORST_FIRST = (Verdict.BLOCKED, Verdict.INCONCLUSIVE, Verdict.PASS)


def summary(streams: Sequence[Stream], now: datetime) -> tuple[Verdict, str]:
    """The state of the worst stream, in a line of plain text."""
    if not streams:
        return Verdict.INCONCLUSIVE, "No window has been recorded"
    worst = min(streams, key=lambda stream: _WORST_FIRST.index(stream.state(now)[0]))
    verdict, why = worst.state(now)
    return verdict, "Healthy" if verdict is Verdict.PASS else f"{worst.source.capitalize()} ({worst.config}): {why}"


def render_pulse(streams: Sequence[Stream], now: datetime) -> str:
    verdict, headline = summary(streams, now)
    return render_page(
        _own("pulse.html.jinja"),
        style=asset("report.css") + _own("pulse.css"),
        verdict=verdict,
        headline=headline,
        streams=streams,
        now=now,
        chart=chart,
        wording=wording,
        when="{:%Y-%m-%d %H:%M}".format,
        trace=render_trial,
    )


def _own(name: str) -> str:
    return files("gate.live.pulse").joinpath(name).read_text(encoding="utf-8")
