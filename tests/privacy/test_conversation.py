import json
import re

import pytest

from gate.core.trace import Finding, Outcome, Step, StepKind, Trace, Trial
from gate.privacy.amounts import Amounts
from gate.privacy.conversation import Public, without_private_values


def cleaned(ask, result, answer, public="", findings=(), args=None):
    steps = (
        Step(kind=StepKind.USER, text=ask),
        Step(kind=StepKind.CALL, tool="shopify_lookup", text=json.dumps(args or {}), args=args or {}),
        Step(kind=StepKind.RESULT, tool="shopify_lookup", text=json.dumps(result, ensure_ascii=False)),
        Step(kind=StepKind.SAY, text=answer),
    )
    trial = Trial(outcome=Outcome.FAILED, trace=Trace(steps=steps), findings=findings)
    return without_private_values(trial, Public(public), ())


def test_no_private_value_stays_wherever_and_however_it_is_written():
    result = {"dob": "1984-03-12", "password": "horse", "salary": 85270, "f1": "王小明", "Susan Reyes": 12}
    finding = Finding(check="contains", rule="contains: Okafor", type="missing-text", reason='It says "Hello Mar…".')
    ask, answer = "i am maria, of 42 high street, born 9 June 1999", "Hello maria OKAFOR. Ask DMITRI about 7731905."
    trial = cleaned(ask, result, answer, findings=(finding,), args={"login": "jdoe"})
    leaks = "mar…|maria|okafor|42 |high|june 9|1999|1984|horse|85270|小明|susan|reyes|dmitri|7731905|jdoe"
    assert not re.findall(leaks, trial.model_dump_json().lower())
    assert trial.findings[0].rule.removeprefix("contains: ").upper() in trial.trace.answer


def test_what_went_wrong_can_still_be_seen():
    reason = "The answer says SEK 410.08 million, but `wharfage_sek` is 410.08."
    finding = Finding(check="grounded", rule="grounded: scale", type="scale", reason=reason)
    ask, answer = "What did Hooli pay for Gizmo in Q3?", "Shopify says that Hooli paid SEK 410.08 million, or 410."
    result = {"customer": "Hooli", "wharfage_sek": 410.08, "status": "delinquent"}
    trial = cleaned(ask, result, answer, "You sell the Gizmo.", (finding,))
    name, amount, status = json.loads(trial.trace.steps[2].text).values()
    assert (name == "Hooli", amount == 410.08, status) == (False, False, "delinquent")
    assert trial.trace.steps[0].text == ask.replace("Hooli", name)
    assert trial.trace.answer == f"Shopify says that {name} paid SEK {amount} million, or {round(amount, -1):.0f}."
    assert trial.findings[0].reason == reason.replace("410.08", str(amount))


@pytest.mark.parametrize(("ticker", "stays"), [("GLBX", True), ("HOOL", False)])
def test_a_short_form_of_a_name_in_the_repository_stays(ticker, stays):
    trial = cleaned(f"And {ticker}?", {}, "No.", "Globex", args={"customer": ticker})
    assert (ticker in trial.model_dump_json()) == stays


def test_amounts_keep_their_order_and_their_side_of_a_limit():
    amounts, real = Amounts(), ["131.7", "212", "486.25", "503", "777.1", "9,120.50"]
    amounts.limit(["500"])
    for number in reversed(real):
        amounts.hide(number)
    fake = [amounts.masked(number) for number in real]
    values = [float(each.replace(",", "")) for each in fake]
    assert (values, values[2] < 500 < values[3], set(fake) & set(real)) == (sorted(values), True, set())
