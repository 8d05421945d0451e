"""Whatever a model or a pull request says stays text in every format."""

import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import cmarkgfm
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gate.core.run import AcceptanceNews, AcceptanceNote, Base, FamilyResult, Place, Run, Status, Verdict
from gate.privacy.redact import publishable
from gate.report.comment import render_comment
from gate.report.files import report_files
from gate.report.markdown import escape
from gate.report.summary import headline
from gate.report.terminal import render_terminal
from gate.text.display import loggable
from tests.fakes.records import runs

PIECES = [
    *["`", "``", "```", "~~~", "`" * 90, "`" * 300, "\n", "\r", "\n\n", "\u2028", " ", "    ", "\t", "|", "\\", "a"],
    *["![x](https://example.net/a.png)", "[x](//example.net)", "[x]: /y", "www.example.net", "https://example.net"],
    *["@someone", "&#64;someone", "a@example.net", "#12", "GH-12", ":smile:", "(", ")", ".", "*a*", "_a_", "$a$"],
    *["<img src=x>", "<script>alert(1)</script>", "</details>", "</code>", "</pre>", "<!--", "-->", "]]>", '" on="'],
    *["# ", "> ", "- ", "1. ", "===", ":--", "::error::x", "##[error]x", "\x1b[2J", "\x00", "\x9b", "\u202e", "\uffff"],
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(min_size=1, max_size=3), min_size=1, max_size=8).map("".join)
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=100)
OUR_TAGS = {"h2", "p", "code", "pre", "ul", "li", "strong", "sub", "details", "summary", "table", "thead", "tbody"}


class Page(HTMLParser):
    """A page's tags, and the text outside code, which is where GitHub looks for mentions."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.prose, self.text, self.in_code = [], "", "", False
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, *(name for name, _ in attrs)))
        self.in_code |= tag == "code"

    def handle_endtag(self, tag):
        self.in_code &= tag != "code"

    def handle_data(self, data):
        self.text += data
        self.prose += " " if self.in_code else data


def rendered(markdown):
    return Page(cmarkgfm.github_flavored_markdown_to_html(markdown, cmarkgfm.Options.CMARK_OPT_UNSAFE))


def run_saying(said, written="name"):
    """`said` is wherever a model's or a tool's words go, and `written` wherever a pull request's do."""
    steps = runs.user(said), runs.call(said, a=said), runs.result(said, said, miss=said), runs.say(said)
    failed = (runs.trial(*steps, findings=[runs.finding(said, 3, written), runs.finding(said, None, written)]),)
    entry = runs.acceptance(written, reason=written, owner=written, ticket=written, check=written)
    return runs.pr_run(
        runs.regressed(written, family=written, here=failed, base=failed, note=written, place=Place(path=written)),
        runs.case(written, Status.ERRORED, here=(runs.errored_trial(said),)),
        runs.case(written, Status.ACCEPTED, here=failed, acceptances=(entry,)),
        families=tuple(FamilyResult(name=written, verdict=verdict, note=written) for verdict in Verdict),
        acceptance_notes=(AcceptanceNote(news=AcceptanceNews.ADDED, acceptance=entry),),
        base=Base(ref=written),
        config=written,
        reason=written,
        notes=(written,),
        changed=(written,),
        models=(written,),
    )


@settings(SEEDED, max_examples=200)
@given(TEXTS, TEXTS)
@example("`" * 300, "`" * 90 + "<img src=x>")
@example("```\n![x](https://example.net/a.png)", ":--")
def test_the_comment_has_no_image_link_mention_or_html(said, written):
    page = rendered(render_comment(run_saying(said, written)))
    names = [tag[0] for tag in page.tags]
    assert set(names) <= OUR_TAGS | {"tr", "th", "td"}
    assert [names.count(tag) for tag in ("h2", "table", "td", "details", "pre", "sub")] == [1, 1, 21, 4, 5, 1]
    assert not re.search(r"@|#\d|GH-\d|://|:smile:", page.prose)


@SEEDED
@given(TEXTS, TEXTS)
def test_the_log_has_no_command_or_control(said, written):
    for log in render_terminal(run_saying(said, written)), loggable(said):
        assert not any(line.lstrip().startswith("::") for line in log.splitlines())
        assert not re.search(r"##\[|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", log)


@settings(SEEDED, max_examples=30)
@given(TEXTS, TEXTS)
@example("</pre></p><script>alert(1)</script>\x00\ud800", '" on="<img src=x>')
def test_the_page_gains_no_tag_and_the_other_files_parse(said, written):
    run = publishable(run_saying(f"x{said}", f"x{written}"), secrets=[], patterns=[], traces=True)
    files = report_files(run)
    assert set(Page(files["report.html"]).tags) <= HARMLESS_TAGS
    assert files["report.html"].count("<script") == 1
    assert ElementTree.fromstring(files["junit.xml"].encode()).get("failures") == "1"
    assert Run.model_validate_json(files["run.json"]) == run


HARMLESS_TAGS = set(Page(report_files(run_saying("hello"))["report.html"]).tags)


def test_the_headline_has_no_model_text():
    assert "zebra" not in headline(run_saying("zebra"))


@pytest.mark.parametrize("text", ["1.10", "1. one", "a_b *c* _d_ [e] <f> &amp; $5 or $6 a|b \\", "ask @a/b, see #1."])
def test_escaping_loses_nothing(text):
    assert rendered(escape(text)).text.strip() == text


@pytest.mark.parametrize(
    ("text", "safe"),
    [
        ("std::vector\n\tseñal ✅", "std::vector\n\tseñal ✅"),
        ("a\r\n \u00a0::error::x", "a\n \u00a0: :error::x"),
        ("a\r::error::x", "a\\r::error::x"),
        ("a ###[error]x", "a ### [error]x"),
        ("\u00ad:\u00ad:error::x", "\u00ad: \u00ad:error::x"),
        ("\x1b[31m\ud800", "\\x1b[31m\\ud800"),
    ],
)
def test_loggable(text, safe):
    assert loggable(text) == safe == loggable(safe)
