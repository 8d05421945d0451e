import json

from gate.core.trace import Finding, Outcome, Step, StepKind, Trace, Trial
from gate.privacy.names import without_names


def cleaned(ask, result, answer, public="", findings=()):
    steps = (
        Step(kind=StepKind.USER, text=ask),
        Step(kind=StepKind.RESULT, tool="shopify_lookup", text=json.dumps(result, ensure_ascii=False)),
        Step(kind=StepKind.SAY, text=answer),
    )
    return without_names(Trial(outcome=Outcome.FAILED, trace=Trace(steps=steps), findings=findings), public)


def test_a_name_has_one_stand_in_wherever_and_however_it_is_written():
    result = {"note": "Please call back and ask for:\nOkafor", "login": "mokafor", "f1": "王小明", "Susan Reyes": 12}
    finding = Finding(check="contains", rule="contains: Okafor", type="missing-text", reason='It says "Hello Mar…".')
    trial = cleaned("i am maria, of 42 Elm Street", result, "Hello Maria OKAFOR.", findings=(finding,))
    asked, read, said = (step.text for step in trial.trace.steps)
    assert (asked, said) == ("i am name5, of 42 Name1 Street", "Hello Name5 Name2.")
    assert json.loads(read) == {
        "note": "Please call back and ask for:\nName2",
        "login": "name6",
        "f1": "Name7",
        "Name3 Name4": 12,
    }
    assert (trial.findings[0].rule, trial.findings[0].reason) == ("contains: Name2", 'It says "Hello …".')


def test_what_explains_the_failure_stays():
    ask, answer = (
        "What did Hooli pay for Gizmo in Q3?",
        "Unfortunately, Shopify says that Hooli paid SEK 410.08 million.",
    )
    result = {"customer": "Hooli", "wharfage_sek": 410.08, "status": "delinquent", "at": "2026-03-12T10:00:00Z"}
    trial = cleaned(ask, result, answer, public="You sell the Gizmo.")
    assert [step.text for step in trial.trace.steps] == [ask, json.dumps(result), answer]
