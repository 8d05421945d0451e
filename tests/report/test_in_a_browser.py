"""The HTML report and the pulse page, in Chromium."""

import os
import re
import shutil
from datetime import timedelta

import pytest
from playwright.sync_api import expect, sync_playwright

from gate.live.history.store import open_history
from gate.live.pulse.page import read_streams, render_pulse
from gate.report.html import render_html
from tests.fakes.records.coverage import COVERAGE
from tests.fakes.records.rules import broken, paid, rules_run
from tests.fakes.records.runs import case, pr_run, regressed, say, trial, trials, user
from tests.fakes.records.windows import START, window

HOSTILE = '<img src=x onerror="document.title=1"></noscript>`<b>'
ODD = case("odd", here=(trial(user("Tom & Jerry's"), say(f"{HOSTILE} {'long' * 200}")),))
RUN = pr_run(
    regressed(base=trials(1, 10)), case("quiet"), ODD, notes=("Set `judge`.", f"`{HOSTILE}"), coverage=COVERAGE
)


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        (pytest.fail if os.environ.get("GATE_REQUIRE_SERVICES") else pytest.skip)("No browser: run `make browser`")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser, tmp_path):
    """Any error in a page fails the test, and so does any request that it makes."""
    faults, pages = [], []

    def visit(html, **options):
        (file := tmp_path / "page.html").write_text(html, encoding="utf-8")
        pages.append(page := browser.new_page(**options))
        page.on("pageerror", faults.append)
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(file.as_uri()) or faults.append(request.url))
        page.set_default_timeout(120_000)
        page.goto(file.as_uri())
        return page

    yield visit
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture
def pulse(tmp_path):
    with open_history(str(tmp_path / "h.db")) as history:
        for number, mark in enumerate("GGBBBG"):
            history.record(window(number, mark))
        return render_pulse(read_streams(history, 336), START + timedelta(hours=3))


def shown(page):
    return page.locator(".case:not([hidden]) > summary code").all_text_contents()


def test_filters_and_search(visit):
    page = visit(render_html(RUN))
    page.get_by_label("Status").select_option("blocks")
    assert shown(page) == ["ticket-forward"]
    page.get_by_label("Status").select_option("")
    page.get_by_label("Family").select_option("sentinel")
    assert sorted(shown(page)) == ["odd", "quiet"]
    page.get_by_role("searchbox").fill("JERRY'S &")
    assert (shown(page), page.locator("#count").inner_text()) == (["odd"], "1 of 3")


def test_text_stays_text_and_backticks_become_code(visit):
    page = visit(render_html(RUN))
    page.locator("#case-odd > summary").click()
    expect(page.locator("#case-odd")).to_contain_text(HOSTILE)
    assert page.locator("img").count() == 0
    assert page.locator("main > ul > li").first.inner_html() == "Set <code>judge</code>."


def test_the_base_opens_at_what_it_does_right(visit):
    page = visit(render_html(RUN))
    assert page.locator("#case-ticket-forward .trial[open] > summary b").all_text_contents() == ["failed", "passed"]


def test_a_rule_links_to_its_probe(visit):
    page = visit(render_html(rules_run([broken()], paid())))
    page.locator(".rule a").click()
    expect(page.locator(".case[open] .sides")).to_be_visible()


def test_without_scripts_every_trace_can_be_read(visit):
    page = visit(render_html(RUN), java_script_enabled=False)
    assert "audit@example.net" in page.locator("#case-ticket-forward").inner_html()
    assert (page.locator("#case-ticket-forward .sides").is_visible(), page.locator("#filters").is_visible()) == (
        True,
        False,
    )


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_prompt_is_coloured_and_all_text_stands_out(visit, pulse, scheme):
    def colour(page, selector, name):
        style = page.locator(selector).first.evaluate(f"it => getComputedStyle(it).{name}")
        return [float(each) for each in re.findall(r"[\d.]+", style)]

    for html in (pulse, render_html(RUN)):
        page = visit(html, color_scheme=scheme)
        ink, paper = (sum(colour(page, "body", name)[:3]) / 3 for name in ("color", "backgroundColor"))
        assert (ink - paper if scheme == "dark" else paper - ink) > 150
    page.locator("#coverage > summary").click()
    marks = (colour(page, f".sheet mark.{each}", "backgroundColor") for each in ("protected", "unprotected", "unknown"))
    assert len(set(map(tuple, marks))) == 3


def test_a_narrow_screen_needs_no_scrolling_sideways(visit, pulse):
    for html in (pulse, render_html(RUN), render_html(rules_run([broken()], paid()))):
        page = visit(html, viewport={"width": 360, "height": 700})
        for _ in range(2):
            page.evaluate("document.querySelectorAll('details').forEach(it => it.open = true)")
            page.evaluate("new Promise(requestAnimationFrame)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_an_incident_in_a_chart_leads_to_its_trace(visit, pulse):
    page = visit(pulse, viewport={"width": 800, "height": 400})
    page.locator("svg a rect").first.click(position={"x": 3, "y": 20})
    expect(page.locator(".incident:target .trial[open]")).to_be_in_viewport()


def test_ten_thousand_cases_come_a_page_at_a_time(visit):
    quiet = case("quiet")
    page = visit(render_html(pr_run(*(quiet.model_copy(update={"id": f"c{it}"}) for it in range(9999)), ODD)))
    assert len(shown(page)) == 200
    page.locator("#more").dispatch_event("click")
    assert len(shown(page)) == 400
    page.locator("#text").fill("jerry")
    assert (shown(page), page.locator("#count").inner_text()) == (["odd"], "1 of 10,000")
