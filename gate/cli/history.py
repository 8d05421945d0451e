"""What the commands that use the history share: where it is, where a page links to, and sending the pages."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

import click

if TYPE_CHECKING:
    from gate.live.history.store import History

STORE_HELP = "The history: a SQLite file, or a PostgreSQL URL."
USUAL_STORE = "GATE_STORE, or gate-history.db"


def usual_store() -> str:
    return os.environ.get("GATE_STORE") or "gate-history.db"


store_option = click.option(
    "--store", metavar="FILE|URL", default=usual_store, show_default=USUAL_STORE, help=STORE_HELP
)


def report_address(configured: str | None, out: Path, window: str, file: str) -> str:
    """Where that file of `out` can be opened. `configured` is `canary.report_url`."""
    base = os.environ.get("GATE_REPORT_URL", "").strip() or configured
    folder = base.replace("{window}", quote(window, safe="")) if base else out.resolve().as_uri()
    return f"{folder.rstrip('/')}/{file}"


@dataclass(frozen=True)
class Paged:
    lines: tuple[str, ...] = ()
    is_misconfigured: bool = False
    is_undelivered: bool = False

    def exit_code(self, of_window: int) -> int:
        return 2 if self.is_misconfigured else of_window or 3 * self.is_undelivered


def send_pages(history: "History", config: str) -> Paged:
    """Those that are waiting, of either source."""
    from gate.live.alerts.delivery import deliver
    from gate.live.alerts.webhook import ADDRESS, webhook_channels, webhook_problem
    from gate.live.alerts.wording import delivery_lines
    from gate.live.window import WindowSource

    deliveries = deliver(history, webhook_channels(os.environ), config)
    lines = [line for delivery in deliveries for line in delivery_lines(delivery)]
    is_undelivered = any(each.problem for each in deliveries)
    if not deliveries and any(history.pager(source, config).incidents for source in WindowSource):
        lines.append(f"{ADDRESS} is not set, so nobody is paged.")
    if (problem := webhook_problem(os.environ)) and not is_undelivered:
        lines.append(f"No page could be sent: {problem}")
    return Paged(tuple(lines), problem is not None, is_undelivered)
