"""Windows for the pager and the history, and a channel that keeps what it is sent."""

from datetime import UTC, datetime, timedelta

from gate.core.trace import Finding, Outcome, Step, StepKind, Trace, Trial
from gate.live.alerts.delivery import DeliveryError
from gate.live.window import Failure, Window, WindowSource
from gate.verdict.rates import PassRate

START = datetime(2026, 1, 5, tzinfo=UTC)
_COUNTS = {"G": (10, 10), "B": (8, 10), "?": (0, 0)}


def failed_trial(answer="It was $5 million."):
    steps = (Step(kind=StepKind.USER, text="What was the revenue?"), Step(kind=StepKind.SAY, text=answer))
    finding = Finding(check="figure", rule="figure: 5", type="wrong-figure", reason="Not that figure.", step=1)
    return Trial(outcome=Outcome.FAILED, findings=(finding,), trace=Trace(steps=steps))


def window(number, marks, source=WindowSource.CANARY, **fields):
    """A mark for each of the metrics a, b, c: G is good, B bad, ? cannot tell, - absent. E adds an error."""
    counts = {name: _COUNTS[mark] for name, mark in zip("abc", marks, strict=False) if mark in _COUNTS}
    bad = tuple(name for name, mark in zip("abc", marks, strict=False) if mark == "B")
    usual = {
        "id": f"w{number}",
        "started": START + timedelta(minutes=30 * number),
        "metrics": tuple(PassRate(name=name, passed=each[0], judged=each[1]) for name, each in counts.items()),
        "error": "The model is down." if "E" in marks else None,
        "failures": tuple(Failure(id=f"case/{name}", metrics=(name,), trial=failed_trial()) for name in bad),
    }
    return Window(source=source, **usual | fields)


class Inbox:
    def __init__(self, name="inbox"):
        self.name, self.pages, self.is_down = name, [], False

    def send(self, page):
        if self.is_down:
            raise DeliveryError("It is down.")
        self.pages.append(page)
