"""A window and what came of it, as plain text for a terminal or a job's log."""

from gate.live.alerts.wording import reading
from gate.live.pager import Pager
from gate.live.window import State, Window
from gate.report.wording import listing

_STATES = {State.GOOD: "good", State.BAD: "bad", State.UNKNOWN: "could not be judged"}
_MARKS = {State.GOOD: "ok", State.BAD: "LOW", State.UNKNOWN: "?"}


def summary(window: Window, pager: Pager) -> str:
    """Pass it through `loggable`: an error may quote a server."""

    def streak(name: str | None) -> str:
        seen = pager.streak(name)
        if seen >= pager.windows:
            return f" ({seen} in a row)"
        return f" ({seen} of the {pager.windows} in a row that page)" if seen else ""

    lines = [f"Window {window.id}: {_STATES[window.state]}"]
    for metric in window.metrics:
        low = streak(metric.name) if metric.state is State.BAD else ""
        lines.append(f"  {_MARKS[metric.state]:<3}  {reading(metric)}{low}")
    if window.failures:
        lines.append(f"Not passed: {listing([failure.id for failure in window.failures], str, most=10)}")
    if window.error:
        lines.append(f"Error{streak(None)}: {window.error}")
    lines += window.notes
    for incident in pager.incidents:
        subject = ", ".join(incident.metrics) or "windows cannot be judged"
        lines.append(f"Incident {incident.id} is open since {incident.opened:%Y-%m-%d %H:%M} UTC: {subject}")
    return "\n".join(lines)
