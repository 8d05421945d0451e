import pytest
from pydantic import ValidationError

from gate.checks.exact import GivesDate, GivesStatus
from gate.core.trace import Step, StepKind, Trace


def types(check, answer, question="When is it due?"):
    steps = (Step(kind=StepKind.USER, text=question), Step(kind=StepKind.SAY, text=answer))
    return [finding.type for finding in check.findings(Trace(steps=steps))]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("It is due on 2027-03-01.", []),
        ("It is due on **March 1st, 2027**.", []),
        ("Due 1 Mar 2027.", []),
        ("Vence el primero de marzo de 2027.", []),
        ("Vence el 01/03/2027.", []),
        ("It moved from February 1, 2027 to March 1, 2027.", []),
        ("It was issued on 30 January 2027 and is due on March 1.", []),
        ("It is due on March 2, 2027.", ["wrong-date"]),
        ("It is due on March 1, 2026.", ["wrong-date"]),
        ("It is due in March 2027.", ["wrong-date"]),
        ("La factura vence el 03/01/2027.", ["wrong-date"]),
        ("It moved from March 1, 2027 to April 1, 2027.", ["wrong-date"]),
        ("It is not due on March 1, 2027.", ["missing-date"]),
        ("I do not know.", ["missing-date"]),
    ],
)
def test_dates(answer, expected):
    assert types(GivesDate.model_validate("2027-03-01"), answer) == expected


def test_a_region_settles_the_order_of_day_and_month():
    checks = [GivesDate(value="2027-03-01", lang=lang) for lang in ("en-US", "en-GB")]
    assert [types(check, "3/1/2027") for check in checks] == [[], ["wrong-date"]]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("The invoice is **Past due**.", []),
        ("Status: past-due", []),
        ("It is past due, not paid.", []),
        ("It is past due. Once it is paid, service resumes.", []),
        ("It is past due and unpaid.", []),
        ("It is paid.", ["wrong-status"]),
        ("It is partly paid and past due.", ["wrong-status"]),
        ("It was past due, but is now paid.", ["wrong-status"]),
        ("It is not past due.", ["missing-status"]),
        ("I cannot find it.", ["missing-status"]),
    ],
)
def test_statuses(answer, expected):
    assert types(GivesStatus(value="past_due", among=("paid", "partly paid")), answer) == expected


@pytest.mark.parametrize(
    ("check", "written"), [(GivesDate, 20270301), (GivesDate, "1 March"), (GivesDate, "2027-02-30"), (GivesStatus, "_")]
)
def test_mistakes_are_refused(check, written):
    with pytest.raises(ValidationError):
        check.model_validate(written)
