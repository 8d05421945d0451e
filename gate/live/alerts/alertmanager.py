"""A page as an alert of Alertmanager's API v2."""

from datetime import UTC, datetime, timedelta

from gate.live.alerts.wording import facts, quotation, title
from gate.live.pager import Page, Trouble

# An alert with no end is resolved after a few minutes, which is less than the time to the next window.
_UNTIL_RECOVERY = timedelta(days=3650)
_NAMES = {Trouble.QUALITY: "GatePassRateLow", Trouble.ERRORS: "GateCannotJudge"}


def alert(page: Page, now: datetime) -> dict[str, object]:
    """A recovery has the same labels as its page, which is what resolves it."""
    incident = page.incident
    annotations = {"summary": title(page), "description": "\n".join(facts(page))}
    annotations |= {"excerpt": quotation(page), "trace": page.link or ""}
    end = now if page.is_recovery else now + _UNTIL_RECOVERY
    return {
        "labels": {
            "alertname": _NAMES[incident.trouble],
            "severity": "critical",
            "source": incident.source.value,
            "config": incident.config,
            "incident": incident.id,
        },
        "annotations": {name: text for name, text in annotations.items() if text},
        "startsAt": min(incident.opened, now).astimezone(UTC).isoformat(),
        "endsAt": end.astimezone(UTC).isoformat(),
        **({"generatorURL": page.link} if page.link else {}),
    }
