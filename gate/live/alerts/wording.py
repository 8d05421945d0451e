"""What a page or a summary says, in plain text. Each channel escapes it in its own way."""

from gate.live.alerts.delivery import Delivery
from gate.live.pager import Incident, Page, Trouble
from gate.text.display import one_line
from gate.verdict.rates import PassRate, State

_MOST_LINES = 12
_MARKS = {State.GOOD: "ok", State.BAD: "LOW", State.UNKNOWN: "?"}


def title(page: Page) -> str:
    """Holds names from the repository, and no model's text."""
    incident = page.incident
    subject = f"{incident.source.capitalize()} ({one_line(incident.config, 100)})"
    in_a_row = f"{incident.windows} windows in a row" if incident.windows > 1 else "one window"
    if incident.trouble is Trouble.ERRORS:
        if page.is_recovery:
            return f"{subject} recovered: windows can be judged again" + ", and this one is bad" * bool(page.metrics)
        return f"{subject}: {in_a_row} errored, and could not be judged"
    if not page.is_recovery:
        return f"{subject}: {_names(incident.metrics)} under threshold for {in_a_row}"
    if back := tuple(name for name in incident.metrics if name not in page.gone):
        return f"{subject} recovered: {_names(back)}"
    return f"{subject} incident closed: {_names(page.gone)} no longer measured"


def facts(page: Page) -> list[str]:
    """A line each, with no model's text. `quotation` has that."""
    lines = [reading(metric) for metric in page.metrics] + [f"{name}: no longer measured" for name in page.gone]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"… and {len(lines) - _MOST_LINES} more"]
    incident = page.incident
    lines.append(f"Incident {incident.id}, since {incident.since:%Y-%m-%d %H:%M} UTC.")
    return [one_line(line) for line in (*lines, *page.notes[:_MOST_LINES])]


def quotation(page: Page) -> str:
    """The failing trace in a few lines, or the error. It is untrusted, and belongs in a code block."""
    failure = page.incident.failure
    name = one_line(failure, 200) if failure and page.excerpt else None
    return "\n".join(filter(None, (page.error and one_line(page.error, 800), name, page.excerpt)))


def reading(metric: PassRate) -> str:
    counts = f"{metric.passed}/{metric.judged} passed ({_percent(metric.rate)})" if metric.rate is not None else ""
    unjudged = f"{metric.unjudged} not judged" if metric.unjudged else ""
    measured = ", ".join(filter(None, (counts, unjudged))) or "nothing judged"
    return f"{metric.name}: {measured}; threshold {_percent(metric.threshold)}"


def metric_line(metric: PassRate) -> str:
    return f"  {_MARKS[metric.state]:<3}  {reading(metric)}"


def incident_line(incident: Incident) -> str:
    subject = ", ".join(incident.metrics) or "windows cannot be judged"
    return f"Incident {incident.id}, since {incident.since:%Y-%m-%d %H:%M} UTC, is open: {subject}"


def delivery_lines(delivery: Delivery) -> list[str]:
    lines = [f"Sent to {delivery.channel}: {title(page)}" for page in delivery.sent]
    if delivery.problem:
        lines.append(f"Not sent to {delivery.channel}: {delivery.problem} The next run tries again.")
    return lines


def _names(names: tuple[str, ...]) -> str:
    shown = ", ".join(one_line(name, 60) for name in names[:3])
    return f"{shown} and {len(names) - 3} more" if len(names) > 3 else shown


def _percent(share: float) -> str:
    return f"{round(100 * share, 1):g}%"
