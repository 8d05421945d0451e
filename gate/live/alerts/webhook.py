"""The channel that GATE_ALERT_WEBHOOK names: Slack or Alertmanager. The address is a secret, so no message holds it."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import httpx

from gate.core.patterns import lazy_re
from gate.live.alerts.delivery import DeliveryError
from gate.live.alerts.wording import facts, quotation, title
from gate.live.pager import Page, Trouble
from gate.net.http import HttpReply, TooLargeError, send
from gate.net.retries import GIVE_UP, retry, retry_after

ADDRESS, FORMAT = "GATE_ALERT_WEBHOOK", "GATE_ALERT_FORMAT"
_ALERTS = "/api/v2/alerts"
_PAUSES = (0.5, 2.0)  # Before the second try, and the third.
_LONGEST_PAUSE = 20
_SECONDS = 15
_MOST_BYTES = 10_000_000

_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "`": "'"})
# Slack links bare addresses and domains even in a code block, and other receivers act on a bare @name.
_LINKABLE = lazy_re(r"(?<=@)(?=\w)|(?<=:)(?=//)|(?<=\w\.)(?=[^\W\d])")
_BREAK = "\u200b"

# An alert with no end is resolved after a few minutes, which is less than the time to the next window.
_UNTIL_RECOVERY = timedelta(days=3650)
_ALERT_NAMES = {Trouble.QUALITY: "GatePassRateLow", Trouble.ERRORS: "GateCannotJudge"}


def webhook_channels(env: Mapping[str, str]) -> list["Webhook"]:
    """Empty when no address is set. A wrong setting fails the delivery, and so never the window."""
    address = env.get(ADDRESS, "").strip()
    return [Webhook(address, env.get(FORMAT, "").strip().lower())] if address else []


def webhook_problem(env: Mapping[str, str]) -> str | None:
    """What is wrong with the settings, which is worth knowing before the first page."""
    return next((channel.problem for channel in webhook_channels(env)), None)


@dataclass(frozen=True)
class Webhook:
    address: str = field(repr=False)
    format: str = ""  # With none, the address tells.
    sleep: Callable[[float], None] = time.sleep
    name: str = "webhook"

    @property
    def problem(self) -> str | None:
        if self.format not in ("", "slack", "alertmanager"):
            return f"{FORMAT} must be `slack` or `alertmanager`."
        try:
            url = httpx.URL(self.address)
            is_address = url.scheme in ("http", "https") and bool(url.host) and (url.port or 0) < 2**16
        except (httpx.InvalidURL, UnicodeError):
            is_address = False
        return None if is_address else f"{ADDRESS} is not an http or https address."

    def send(self, page: Page) -> None:
        url = self._url()
        body = [_alert(page, datetime.now(UTC))] if self._is_alertmanager(url) else slack_message(page)
        retry(lambda: _post(url, body, page.id), _TemporaryError, _pause, self.sleep)

    def restore(self, pages: Sequence[Page]) -> None:
        """Alertmanager keeps alerts in memory, and loses them when it restarts. One that cannot say is left alone."""
        if self.problem or not self._is_alertmanager(url := self._url()):
            return
        for page in pages:
            try:
                reply = _request("GET", url.copy_merge_params({"filter": f'incident="{page.incident.id}"'}))
            except DeliveryError:
                return
            if reply.is_success and reply.content.strip() == b"[]":
                self.send(page)

    def _url(self) -> httpx.URL:
        if self.problem:
            raise DeliveryError(self.problem)
        url = httpx.URL(self.address)
        path = url.path.rstrip("/")
        if not self._is_alertmanager(url):
            return url
        return url.copy_with(path=path if path.endswith("/alerts") else path + _ALERTS)

    def _is_alertmanager(self, url: httpx.URL) -> bool:
        return self.format == "alertmanager" if self.format else url.path.rstrip("/").endswith(_ALERTS)


class _TemporaryError(DeliveryError):
    """The page was not taken, so trying again at once cannot page twice."""

    def __init__(self, message: str, asked_seconds: float | None = None) -> None:
        super().__init__(message)
        self.asked_seconds = asked_seconds


def _pause(error: _TemporaryError, retries: int) -> float:
    if retries == len(_PAUSES):
        return GIVE_UP
    return _PAUSES[retries] if error.asked_seconds is None else min(error.asked_seconds, _LONGEST_PAUSE)


def _post(url: httpx.URL, body: object, key: str) -> None:
    reply = _request("POST", url, body, {"Idempotency-Key": key})
    if reply.is_success:
        return
    status = f"{ADDRESS} answered {reply.status} {httpx.codes.get_reason_phrase(reply.status)}".strip()
    if reply.is_redirect:
        raise DeliveryError(f"{status}. Redirects are not followed: give the final address.")
    message = f"{status}. Check the address, and {FORMAT}." if 400 <= reply.status < 500 else f"{status}."
    if reply.status in (408, 429) or 500 <= reply.status < 600:
        raise _TemporaryError(message, retry_after(reply.headers))
    raise DeliveryError(message)


def _request(method: str, url: httpx.URL, body: object = None, headers: dict[str, str] | None = None) -> HttpReply:
    try:
        return send(method, str(url), seconds=_SECONDS, most_bytes=_MOST_BYTES, json=body, headers=headers)
    except (httpx.ConnectError, httpx.ConnectTimeout) as error:
        cause = "its certificate is not trusted" if "CERTIFICATE" in str(error) else "no connection could be made"
        raise _TemporaryError(f"{ADDRESS} was not reached: {cause}.") from None
    except (httpx.HTTPError, TooLargeError, OSError, ValueError) as error:
        raise DeliveryError(f"{ADDRESS} gave no answer ({type(error).__name__}).") from None


def slack_message(page: Page) -> dict[str, object]:
    """The JSON of a Slack incoming webhook, which Mattermost and others take too."""
    mark = ":white_check_mark:" if page.is_recovery else ":rotating_light:"
    lines = [f"{mark} *{_escaped(title(page))}*", *map(_escaped, facts(page))]
    if quoted := quotation(page):
        lines.append(f"```\n{_LINKABLE.sub(_BREAK, quoted).translate(_ESCAPES)}\n```")
    if page.link:
        address = quote(page.link, safe="%/:?#[]@!$&'()*+,;=").translate(_ESCAPES)
        label = "Open the failing trace" if page.incident.failure else "Open the report"
        lines.append(f"<{address}|{label}>" if page.link.lower().startswith("http") else f"{label}: {address}")
    return {"text": "\n".join(lines), "unfurl_links": False, "unfurl_media": False}


def _escaped(text: str) -> str:
    return text.replace("@", f"@{_BREAK}").translate(_ESCAPES)


def _alert(page: Page, now: datetime) -> dict[str, object]:
    """For Alertmanager's API v2. A recovery has the same labels as its page, which is what resolves it."""
    incident = page.incident
    annotations = {"summary": title(page), "description": "\n".join(facts(page))}
    annotations |= {"excerpt": quotation(page), "trace": page.link or ""}
    end = now if page.is_recovery else now + _UNTIL_RECOVERY
    return {
        "labels": {
            "alertname": _ALERT_NAMES[incident.trouble],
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
