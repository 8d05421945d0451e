"""Sends what the history holds unsent: on each channel in order, until one page fails."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from gate.live.history.store import History
from gate.live.pager import Page


class DeliveryError(Exception):
    """A page did not get through, and will be tried again next time. The message is fit to print."""


class AlertChannel(Protocol):
    @property
    def name(self) -> str:
        """What the history knows it by, from one run to the next."""

    def send(self, page: Page) -> None:
        """Raises `DeliveryError`. After a crash a page may come a second time, with the same `id`."""


@runtime_checkable
class Forgetful(Protocol):
    """A channel whose receiver can lose an open incident."""

    def restore(self, pages: Sequence[Page]) -> None: ...


@dataclass(frozen=True)
class Delivery:
    channel: str
    sent: tuple[Page, ...] = ()
    waiting: int = 0  # Pages left for next time.
    problem: str | None = None


def deliver(history: History, channels: Iterable[AlertChannel], config: str) -> list[Delivery]:
    """That configuration's pages, of either source. A channel that fails holds up no other."""
    return [_through(channel, history, config) for channel in channels]


def _through(channel: AlertChannel, history: History, config: str) -> Delivery:
    sent: list[Page] = []
    try:
        while page := history.send_next(channel.name, config, channel.send):
            sent.append(page)
        if isinstance(channel, Forgetful):
            history.with_open_pages(channel.name, config, channel.restore)
    except DeliveryError as error:
        return Delivery(channel.name, tuple(sent), len(history.unsent(channel.name, config)), str(error))
    return Delivery(channel.name, tuple(sent))
