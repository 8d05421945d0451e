"""The channel that GATE_ALERT_WEBHOOK names. The address is a secret, so no message holds any of it."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

import httpx

from gate.live.alerts.alertmanager import alert
from gate.live.alerts.delivery import DeliveryError
from gate.live.alerts.slack import slack_message
from gate.live.pager import Page

ADDRESS, FORMAT = "GATE_ALERT_WEBHOOK", "GATE_ALERT_FORMAT"
_ALERTS = "/api/v2/alerts"
_PAUSES = (0.5, 2.0)  # Before the second try, and the third.
_LONGEST_PAUSE = 20
_SECONDS = 15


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
        body = [alert(page, datetime.now(UTC))] if self._is_alertmanager(url) else slack_message(page)
        for pause in (*_PAUSES, None):
            try:
                response = _request("POST", url, body, {"Idempotency-Key": page.id})
            except _Unreached:
                if pause is None:
                    raise
                self.sleep(pause)
                continue
            if response.is_success:
                return
            if pause is None or not (response.status_code in (408, 429) or response.is_server_error):
                raise DeliveryError(_refusal(response))
            asked = response.headers.get("Retry-After", "")
            self.sleep(min(float(asked), _LONGEST_PAUSE) if asked.isdecimal() else pause)

    def restore(self, pages: Sequence[Page]) -> None:
        """Alertmanager keeps alerts in memory, and loses them when it restarts. One that cannot say is left alone."""
        if self.problem or not self._is_alertmanager(url := self._url()):
            return
        for page in pages:
            try:
                response = _request("GET", url.copy_merge_params({"filter": f'incident="{page.incident.id}"'}))
            except DeliveryError:
                return
            if response.is_success and response.content.strip() == b"[]":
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


class _Unreached(DeliveryError):
    """Nothing was sent, so trying again at once cannot page twice."""


def _request(method: str, url: httpx.URL, body: object = None, headers: dict[str, str] | None = None) -> httpx.Response:
    try:
        return httpx.request(method, url, json=body, headers=headers, timeout=_SECONDS)
    except (httpx.ConnectError, httpx.ConnectTimeout) as error:
        cause = "its certificate is not trusted" if "CERTIFICATE" in str(error) else "no connection could be made"
        raise _Unreached(f"{ADDRESS} was not reached: {cause}.") from None
    except (httpx.HTTPError, OSError, ValueError) as error:
        raise DeliveryError(f"{ADDRESS} gave no answer ({type(error).__name__}).") from None


def _refusal(response: httpx.Response) -> str:
    status = f"{ADDRESS} answered {response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}".strip()
    if response.is_redirect:
        return f"{status}. Redirects are not followed: give the final address."
    return f"{status}. Check the address, and {FORMAT}." if response.is_client_error else f"{status}."
