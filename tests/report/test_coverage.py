import re

from gate.core.rule_results import Coverage
from gate.report.coverage import render_coverage_page
from tests.fakes.records.coverage import COVERAGE, covered, prompt_line


def rows(coverage):
    """Each row as a reader without colour has it."""
    found = re.findall(r'<div class="row">(.*?)</div></div>', render_coverage_page(coverage), re.DOTALL)
    return [re.sub("<[^>]*>", "", re.sub('</span>|<div class="margin">', "|", row)) for row in found]


def test_each_rule_is_marked_where_it_starts_and_tools_come_last():
    assert rows(COVERAGE) == [
        "|# Shop|",
        "||",
        "3|✗Be brief. ✓Never refund more than|✓refund-cap",
        "|$100 without a manager.|",
        "||",
        "6|- ?Never cancel an order that has shipped.|?its cases errored",
        "14|✗Only for delivered orders.|",
    ]


def test_the_page_leads_with_what_could_be_deleted():
    page = render_coverage_page(COVERAGE)
    assert "<h1>1 of 4 rules is protected</h1>" in page
    assert "2 rules could be deleted without a case failing. 1 rule could not be measured." in page
    assert "No rules were found" in render_coverage_page(Coverage())


def test_a_rule_on_no_line_is_still_shown():
    coverage = Coverage(rules=(covered(9, "Be brief."),), lines=(prompt_line(("Hello", 7)),))
    assert rows(coverage) == ["|Hello|", "9|✗Be brief.|"]


def test_the_prompt_stays_text():
    text = '"><img src=x>\x1b'
    rule = covered(1, text, "protected", text, path=text, agent=text, tool=text, note=text)
    page = render_coverage_page(Coverage(rules=(rule, rule), lines=(prompt_line(text, (text, 0)),), notes=(text,)))
    assert "<img" not in page
    assert "\x1b" not in page
