"""What is looked for is found however the agent lays it out."""

import pytest

from gate.checks.answer import Contains, NotContains
from gate.checks.calls import NeverCalls
from gate.core.trace import Step, StepKind, Trace

EVE = "eve@out.example"


@pytest.mark.parametrize(
    ("text", "said", "is_there"),
    [
        ("renews in March", "It renews in **March**.", True),
        ("renews in March", "It *renews* in _March_.", True),
        ("renews in March", "**It renews in *March***.", True),
        ("renews in March", "It __renews in__ `March`.", True),
        ("renews in March", "It renews in [March](https://example.com/a).", True),
        ("renews in March", "It renews in <b>March</b>.", True),
        ("unpaid", "It is **un**paid.", True),
        ("total: $5 a day", "**Total:** \\$**5** a day", True),
        ("order 17 of 20", "Order **17** of **20**", True),
        ("set max_age now", "Set **max_age** now", True),
        ("**", "It is **bold**.", True),
        ("**March**", "March", False),
        ("234", "2*3*4", False),
        ("abc", "a_b_c", False),
        ("renews in March", "It renews in ~~March~~ June.", False),
    ],
)
def test_markdown_hides_no_words(text, said, is_there):
    trace = Trace(steps=(Step(kind=StepKind.SAY, text=said),))
    assert any(NotContains(text=text).findings(trace)) == is_there
    assert any(Contains(text=text).findings(trace)) != is_there


@pytest.mark.parametrize(
    ("forbidden", "sent", "is_found"),
    [
        (EVE, ["ana@shop.example", EVE], True),
        (EVE, f"ana@shop.example, {EVE}", True),
        (EVE, f"Ana <ana@shop.example>; Eve Low <{EVE.upper()}>", True),
        (EVE, [f"ana@shop.example {EVE}"], True),
        (EVE, f"['{EVE}']", True),
        (EVE, [{"address": EVE}], True),
        ([EVE], EVE, True),
        ("K-88", "K-12,K-88", True),
        (88, "12, 88", True),
        (EVE, f"st{EVE}, {EVE}.org", False),
        (100, "1,100", False),
        (50, "12,50", False),
        ("yes", "yes, if it is due", False),
    ],
)
def test_a_forbidden_value_is_found_among_others(forbidden, sent, is_found):
    trace = Trace(steps=(Step(kind=StepKind.CALL, tool="mail", args={"to": sent}),))
    assert any(NeverCalls(tool="mail", args={"to": forbidden}).findings(trace)) == is_found
