"""A window and what came of it, as plain text for a terminal or a job's log."""

from gate.core.trace import Outcome
from gate.live.alerts.wording import incident_line, metric_line
from gate.live.pager import Pager
from gate.live.window import State, Window
from gate.report.wording import listing

_STATES = {State.GOOD: "good", State.BAD: "bad", State.UNKNOWN: "could not be judged"}


def summary(window: Window, pager: Pager, *, is_repeat: bool = False) -> str:
    """Pass it through `loggable`: an error may quote a server. The pager's streaks are not those of a repeat."""

    def streak(name: str | None) -> str:
        seen = 0 if is_repeat else pager.streak(name)
        if seen >= pager.windows:
            return f" ({seen} in a row)"
        return f" ({seen} of the {pager.windows} in a row that page)" if seen else ""

    lines = [f"Window {window.id}: {_STATES[window.state]}"]
    lines += (metric_line(each) + (streak(each.name) if each.state is State.BAD else "") for each in window.metrics)
    for heading, has_failed in (("Failed", True), ("Not judged", False)):
        if ids := [each.id for each in window.failures if (each.trial.outcome is Outcome.FAILED) == has_failed]:
            lines.append(f"{heading}: {listing(ids, str, most=10)}")
    if window.error:
        lines.append(f"Error{streak(None)}: {window.error}")
    return "\n".join([*lines, *window.notes, *map(incident_line, pager.incidents)])
