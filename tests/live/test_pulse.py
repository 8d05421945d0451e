import re
from datetime import timedelta
from html.parser import HTMLParser
from pathlib import Path

import pytest

from gate.live.history.store import open_history
from gate.live.pulse.page import BOTTOM, RIGHT, TOP, charts, read_streams, render_pulse, summary
from gate.live.window import Failure, WindowSource
from gate.verdict.rates import PassRate
from tests.fakes.records.windows import START, failed_trial, window


@pytest.fixture
def streams(tmp_path):
    def streams(*windows, last=336):
        with open_history(str(tmp_path / "h.db")) as history:
            for each in windows:
                history.record(each)
            return read_streams(history, last)

    return streams


def series(marks, **fields):
    return [window(number, mark, **fields) for number, mark in enumerate(marks.split())]


@pytest.mark.parametrize(
    ("marks", "hours", "verdict", "words"),
    [
        ("G G", 1, "pass", "Healthy"),
        ("B B B G", 2, "pass", "Healthy"),
        ("G B B", 1, "inconclusive", "2 bad windows in a row; 3 would page"),
        ("B B B", 1, "blocked", "1 open incident"),
        ("B B B E", 2, "blocked", "1 open incident"),
        ("G ?", 1, "inconclusive", "cannot tell"),
        ("G G", 9, "inconclusive", "no window since 2026-01-05 00:30"),
        ("", 0, "inconclusive", "No window"),
    ],
)
def test_the_state_now(streams, marks, hours, verdict, words):
    state, line = summary(streams(*series(marks)), START + timedelta(hours=hours))
    assert (state, words in line) == (verdict, True)


def test_the_worst_source_gives_the_headline(streams):
    both = streams(*series("G G G"), *series("B B B", source=WindowSource.DRIFT))
    assert summary(both, START)[1] == "Drift (gate.yml): 1 open incident"


def test_a_chart_has_a_gap_where_it_cannot_tell_and_a_band_only_on_the_metric_that_tripped(streams):
    (stream,) = streams(*series("GG ?G BG BG BG"))
    a, b = charts(stream)
    assert (a.floor, a.line) == (0.7, "M40.0 8.0h0M216.0 77.3L304.0 77.3L392.0 77.3h0")
    assert a.threshold == "M40 42.7H392"
    assert ([(band.x, band.width) for band in a.bands], b.bands) == ([(216, 176)], ())


@pytest.mark.parametrize(("passed", "threshold"), [(0, 0), (10, 1), (10, 0), (0, 1)])
def test_a_single_window_at_an_extreme_stays_inside_its_chart(streams, passed, threshold):
    (stream,) = streams(window(0, "", metrics=(PassRate(name="a", passed=passed, judged=10, threshold=threshold),)))
    ((point,),) = (each.points for each in charts(stream))
    assert (point.x, point.y) == (RIGHT, TOP if passed else BOTTOM)


def test_an_incident_older_than_the_charts_still_links_to_its_trace(streams):
    page = render_pulse(streams(*series("B B B G G G G"), last=2), START)
    (target,) = re.findall(r'href="#([^"]+)"', page)
    assert "It was $5 million." in page.split(f'id="{target}"')[1]


def test_the_dots_that_cover_an_incidents_band_link_to_it_too(streams):
    page = render_pulse(streams(*series("G B B B G G")), START)
    dots = re.findall(r'(?:href="#([^"]+)"[^>]*>\s*)?<circle', page)
    (target,) = re.findall(r'class="incident" id="([^"]+)"', page)
    assert dots == ["", *[target] * 4, ""]


def test_whatever_was_said_stays_text(streams):
    text = '"></title></svg><script>x()</script><img src=//example.com onerror=x()>'
    metrics, failure = (PassRate(name=text, judged=5),), Failure(id=text, metrics=(text,), trial=failed_trial(text))
    windows = series("B B B", metrics=metrics, failures=(failure,), error=text, notes=(text,), config=text)
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.extend([tag, *dict(attributes)])
    parser.feed(page := render_pulse(streams(*windows), START))
    assert "&lt;script&gt;" in page
    assert {"script", "img", "src", "onerror", "link"}.isdisjoint(tags)


def test_the_command_reads_several_stores_and_creates_none(gate):
    for name, source in (("a b.db", WindowSource.CANARY), ("c.db", WindowSource.DRIFT)):
        with open_history(name) as history:
            history.record(window(0, "G", source))
    assert gate("pulse", "--store", "a b.db", "--store", "c.db", "--out", "site/index.html").code == 0
    assert re.findall(r"<h2>(\w+)", Path("site/index.html").read_text()) == ["Canary", "Drift"]
    assert gate("pulse", env={"GATE_STORE": "a b.db"}).code == 0
    assert Path("gate-out/pulse.html").exists()
    assert (gate("pulse").code, Path("gate-history.db").exists()) == (2, False)
