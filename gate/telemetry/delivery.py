"""Counts what reaches a collector, and bounds the wait for it."""

import threading
import time
from collections.abc import Callable, Sequence
from typing import Any

_PATIENCE = 5.0  # Seconds since the last batch got through.
_LONGEST = 60.0


class Counted:
    """An exporter of the SDK's, which itself reports a loss only in its log."""

    def __init__(self, exporter: Any) -> None:
        self._exporter = exporter
        self._is_open = True
        self.delivered = 0

    def export(self, batch: Sequence[Any]) -> Any:
        if not self._is_open:
            return None
        result = self._exporter.export(batch)
        self.delivered += len(batch) * (result.name == "SUCCESS")
        return result

    def shutdown(self) -> None:
        was_open, self._is_open = self._is_open, False
        if was_open:
            self._exporter.shutdown()


def drain(shutdowns: Sequence[Callable[[], object]], exporters: Sequence[Counted]) -> None:
    """The SDK would wait 30 seconds for each signal at a collector that is down."""
    threads = [threading.Thread(target=shutdown, daemon=True) for shutdown in shutdowns]
    for thread in threads:
        thread.start()
    began = moved = time.monotonic()
    delivered = 0
    for thread in threads:
        while thread.is_alive() and time.monotonic() < min(moved + _PATIENCE, began + _LONGEST):
            thread.join(0.1)
            if (total := sum(each.delivered for each in exporters)) > delivered:
                delivered, moved = total, time.monotonic()
    for exporter in exporters:
        exporter.shutdown()
