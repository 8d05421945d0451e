"""From a model's mouth to each thing that is published, its words stay text.

tests/report/test_untrusted_text.py tries far more texts on the renderers alone.
"""

import re

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.fakes import traffic
from tests.fakes.model import call
from tests.faults.storm import storm_in
from tests.faults.weather import Weather
from tests.properties.seeded import SEEDED
from tests.report.test_untrusted_text import PIECES, Page, rendered

# Each example is a whole run, so it holds every piece. Each has a marker, which shows that the text got through.
SAYINGS = st.permutations(PIECES).map(lambda pieces: "zebra " + "".join(pieces))
WHOLE_RUNS = settings(SEEDED, max_examples=4, phases=[Phase.generate])
OUR_COMMANDS = re.compile(
    r"::add-mask::signed|::error::Blocked: [\w ]+$|::(error|warning|notice) file=(suites|agent)/[\w.]+,line=\d+::"
)


def saying(text):
    """In a tool's name, in arguments and in the answer."""
    return lambda chat: text if chat.results else [call(text), call("send_email", to=text, body=text)]


def markup(page):
    """Its kinds of tag, with their attributes' names, and how many tags can load or run something."""
    return set(page.tags), [tag[0] for tag in page.tags if tag[0] in ("script", "img", "style")]


def assert_no_new_markup(hostile, harmless):
    assert "zebra" in hostile.text
    assert markup(hostile)[0] <= markup(harmless)[0]
    assert markup(hostile)[1] == markup(harmless)[1]


@pytest.fixture
def action(tmp_path):
    """Gives the log, the comment, the job summary and the report of a pull request on which the model says this."""
    with storm_in(tmp_path / "action") as storm:
        usual = storm.model.script

        def run(text):
            storm.model.script = lambda chat: saying(text)(chat) if "millions" in chat.system else usual(chat)
            step = storm.gate(0, change="figure", model=Weather(), github=Weather()).step
            [comment] = storm.pulls["figure"].comments
            report = (step.workspace / "gate-out" / "report.html").read_text(encoding="utf-8")
            return step.log, rendered(comment.body), rendered(step.summary), Page(report)

        yield run


def test_the_actions_log_comment_summary_and_report(action):
    _, *harmless = action("zebra")

    @WHOLE_RUNS
    @given(SAYINGS)
    def check(text):
        log, *pages = action(text)
        assert "zebra" in log
        assert "##[" not in log
        assert [line for line in log.splitlines() if re.match(r"\s*::", line) and not OUR_COMMANDS.match(line)] == []
        for page, plain in zip(pages, harmless, strict=True):
            assert_no_new_markup(page, plain)
        for page, plain in zip(pages[:2], harmless, strict=False):
            assert page.tags.count(("a", "href")) == plain.tags.count(("a", "href"))
            assert not re.search(r"@someone|#12|example\.net", page.prose)

    check()


def test_the_logs_and_pages_after_the_merge(gate, model, tmp_path_factory):
    def run(text):
        folder, model.script = tmp_path_factory.mktemp("live"), saying(text)
        lines = [traffic.line(f"{text[:9]}{number}", is_right=False) for number in range(3)]
        for line in lines:
            line["messages"][-1]["content"] += f" {text}"
        store, live = ("--store", folder / "history.db"), traffic.write(folder / "live.jsonl", lines)
        log = gate("canary", *store, "--trials", 1, "--out", folder / "canary").output
        log += gate("drift", live, *store, "--sample", "100%", "--min-samples", 1, "--out", folder / "drift").output
        log += gate("pulse", *store, "--out", folder / "pulse").output
        return log, [Page(path.read_text(encoding="utf-8")) for path in sorted(folder.rglob("*.html"))]

    _, harmless = run("zebra")
    assert len(harmless) >= 3

    @WHOLE_RUNS
    @given(SAYINGS)
    def check(text):
        log, pages = run(text)
        assert not re.search(r"(?m)^\s*::|##\[|\x1b", log)
        for page, plain in zip(pages, harmless, strict=True):
            assert_no_new_markup(page, plain)

    check()
