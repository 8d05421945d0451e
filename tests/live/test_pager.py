import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gate.live.alerts.wording import title
from gate.live.pager import Pager, step
from gate.live.window import WindowSource
from gate.verdict.rates import PassRate, State
from tests.fakes.records.windows import START, window


def told(windows, needed=None):
    """What is paged, as `WINDOW+METRICS` for a page and `WINDOW-METRICS` for a recovery."""
    pager, said = Pager(), []
    for each in windows:
        pager, pages = step(pager, each, needed)
        said += [f"{each.id[1:]}{'+-'[it.is_recovery]}{''.join(it.incident.metrics) or 'errors'}" for it in pages]
    return " ".join(said)


def story(marks, source=WindowSource.CANARY):
    return [window(number, each, source) for number, each in enumerate(marks.split(), 1)]


@pytest.mark.parametrize("source", WindowSource)
@pytest.mark.parametrize(
    ("marks", "expected"),
    [
        ("B B G B B G", ""),
        ("B B B B B G G", "3+a 6-a"),
        ("B B B G B B B", "3+a 4-a 7+a"),
        ("BB BB BB GB GG", "3+ab 5-ab"),
        ("BG BG BB BB BB GB GG", "3+a 5+b 6-a 7-b"),
        ("BB BB BB GB BG BG", "3+ab"),
        ("BB BB BB GB BB BB BB GG", "3+ab 8-ab"),
        ("BB BB BB GB BB BB BB BG BG GG", "3+ab 10-ab"),
        ("BB BB BB GG?E BB BB BB", "3+ab 7+ab"),
        ("B B ? ? B ? G", "5+a 7-a"),
        ("E E G E E", ""),
        ("E E E E G", "3+errors 5-errors"),
        ("E E E B", "3+errors 4-errors"),
        ("E E E ? ?", "3+errors"),
        ("B E B E B", "5+a"),
        ("B B B E E E G", "3+a 6+errors 7-a 7-errors"),
        ("B B B G?E G?E GG", "3+a 6-a"),
        ("BG BG BG ?G ?G", "3+a"),
        ("B?E B?E B?E", "3+a 3+errors"),
    ],
)
def test_pages(marks, expected, source):
    assert told(story(marks, source)) == expected


def test_the_number_of_windows_is_a_setting_that_outlasts_a_broken_configuration():
    assert told(story("B G B"), 1) == "1+a 2-a 3+a"
    pager, _ = step(Pager(), window(1, "E"), 2)
    assert step(pager, window(2, "E"))[1][0].incident.windows == 2


@pytest.mark.parametrize(("last", "ending"), [("G", "judged again"), ("B", "judged again, and this one is bad")])
def test_the_end_of_errors_says_when_the_window_is_bad(last, ending):
    pager = Pager()
    for each in story(f"E E E {last}"):
        pager, pages = step(pager, each)
    assert title(pages[0]).endswith(ending)


def test_a_metric_that_is_gone_closes_its_incident_and_is_not_called_recovered():
    pager = Pager()
    for each in story("GB GB GB E G-"):
        pager, pages = step(pager, each)
    assert [(page.gone, page.metrics) for page in pages] == [(("b",), ())]
    assert told(story("GB GB G- GB")) == ""


def test_traffic_may_leave_a_metric_out_for_a_while():
    assert told(story("GB GB G- GB" + " G-" * 60, WindowSource.DRIFT)) == "4+b 52-b"


@pytest.mark.parametrize(
    ("order", "marks", "expected"),
    [
        ([1, 3, 2], "B B B", "2+a"),
        ([1, 1, 1, 2], "B B", ""),
        ([2, 3, 4, 1], "G B B B", "4+a"),
        ([4, 1, 2, 3], "B B B G", ""),
        ([1, 3, 2, 4], "B G B B", ""),
        ([1, 2, 3, 4, 1, 2, 3, 4], "B B B G", "3+a 4-a"),
    ],
)
def test_drift_counts_windows_by_their_time_however_they_arrive(order, marks, expected):
    windows = story(marks, WindowSource.DRIFT)
    assert told(windows[number - 1] for number in order) == expected


def test_a_wrong_clock_does_not_silence_the_canary():
    assert told([window(99999, "G"), *(window(number, "B", started=START) for number in (1, 2, 3))]) == "3+a"


def test_a_page_links_to_a_failure_of_a_metric_that_tripped():
    pager = Pager()
    for number, marks in enumerate(["GB", "GB", "BB"]):
        pager, pages = step(pager, window(number, marks, report="https://ci.example/report.html"))
    assert pages[0].link == "https://ci.example/report.html#case-case%2Fb"
    assert "It was $5 million." in pages[0].excerpt


@pytest.mark.parametrize(
    ("passed", "judged", "unjudged", "state"),
    [(9, 10, 0, State.GOOD), (9, 9, 1, State.GOOD), (2, 2, 8, State.UNKNOWN), (0, 2, 8, State.BAD)],
)
def test_a_census_is_known_only_where_the_unjudged_could_not_change_it(passed, judged, unjudged, state):
    assert PassRate(name="a", passed=passed, judged=judged, unjudged=unjudged, is_census=True).state is state


@settings(max_examples=60, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 12), st.sampled_from(["GG", "BG", "GB", "BB", "?B", "E"])), max_size=30))
def test_nothing_is_said_twice_and_nothing_recovers_unpaged(arrivals):
    pager, ids, first = Pager(), [], {}
    for number, marks in arrivals:
        pager, pages = step(pager, window(number, first.setdefault(number, marks), WindowSource.DRIFT))
        assert all(f"{page.incident.id}-page" in ids for page in pages if page.is_recovery)
        ids += [page.id for page in pages]
    assert len(ids) == len(set(ids))
