"""Where the canary and drift keep their history and reports, and how each of them ends: by sending its pages."""

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar
from urllib.parse import quote

from gate.core.errors import UsageError
from gate.core.frozen import digest
from gate.core.run import Run
from gate.core.stored import write_files
from gate.live.alerts.delivery import Delivery, deliver
from gate.live.alerts.webhook import ADDRESS, webhook_channels, webhook_problem
from gate.live.alerts.wording import delivery_lines
from gate.live.history.database import is_url
from gate.live.history.store import History, open_history
from gate.live.pager import Pager
from gate.live.window import Window, WindowSource
from gate.report.files import report_files

if TYPE_CHECKING:
    from gate.live.canary import Measured


@dataclass(frozen=True)
class Watched:
    """What came of the canary or of drift."""

    run: Run  # Where no case ran, it has only a verdict.
    exit_code: int
    summary: str  # Pass it through `loggable`: it may quote a log or a server.
    windows: Sequence[Window] = ()  # Those whose traces a page may link to.


class LiveHost(ABC):
    """What the command line and the Action each do in their own way."""

    no_channel: ClassVar[str]  # What to say when an incident is open, and there is nowhere to send a page.

    def __init__(self, env: Mapping[str, str]) -> None:
        self.env = env
        self.notes: list[str] = []
        self.problems: list[str] = []  # Each means that someone may not be paged.
        self.webhook_problem = webhook_problem(env)

    @abstractmethod
    def history(self, source: WindowSource) -> AbstractContextManager[History | None]:
        """Without a history nothing is recorded and nobody is paged, but there is still a result to show."""

    @abstractmethod
    def check_folder(self) -> None:
        """Raises `UsageError` before the model is paid, if no report could be written."""

    @abstractmethod
    def earlier_window(self, config: str, id: str | None) -> Window | None:
        """The canary's window of that id, if it is not to be run again."""

    @abstractmethod
    def record_canary(self, measured: "Measured", history: History | None) -> None:
        """Writes its reports, and records its window with a link to them."""

    @abstractmethod
    def report_url(self, configured: str | None, window: str, file: str) -> str:
        """Where that window's report can be opened. `configured` is `canary.report_url`."""

    @abstractmethod
    def write(self, files: Mapping[str, str]) -> None:
        """Raises nothing: a full disk must not keep a page from going out."""

    @abstractmethod
    def deliver(self, history: History, config: str) -> list[Delivery]:
        """The pages that are waiting, of either source, to each channel."""

    def send_pages(self, history: History | None, source: WindowSource, config: str) -> Pager:
        """Notes what became of them, and returns the state of that source."""
        if history is None:
            return Pager()
        deliveries = self.deliver(history, config)
        for delivery in deliveries:
            self.notes += delivery_lines(replace(delivery, problem=None))
            self.problems += delivery_lines(replace(delivery, sent=()))
        if not deliveries and any(history.pager(each, config).incidents for each in WindowSource):
            self.notes.append(self.no_channel)
        return history.pager(source, config)

    def exit_code(self, of_window: int) -> int:
        """A good window does not pass while someone may not be paged."""
        return 2 if self.webhook_problem else of_window or 3 * bool(self.problems)


class LocalHost(LiveHost):
    """A store, a folder of reports and the webhook. The store is None for a dry run."""

    no_channel = f"{ADDRESS} is not set, so nobody is paged."

    def __init__(self, store: str | None, out: Path, env: Mapping[str, str]) -> None:
        super().__init__({} if store is None else env)
        self._store, self._out = store, out
        self._ending = ""

    def own_files(self, root: Path) -> list[str]:
        """The store and the folder of reports, from `root`, where they are inside it."""
        paths = [self._out, Path(self._store)] if self._store and not is_url(self._store) else [self._out]
        root = root.resolve()
        return [path.relative_to(root).as_posix() for path in map(Path.resolve, paths) if path.is_relative_to(root)]

    def history(self, source: WindowSource) -> AbstractContextManager[History | None]:
        return nullcontext() if self._store is None else open_history(self._store)

    def check_folder(self) -> None:
        write_files(self._out, {})

    def earlier_window(self, config: str, id: str | None) -> Window | None:
        """A store that cannot be used fails here, before the model is paid."""
        with self.history(WindowSource.CANARY) as history:
            window = history.window(WindowSource.CANARY, config, id) if history and id else None
        if window:
            self._ending = "This window is already in the history, and was not run again."
        return window

    def record_canary(self, measured: "Measured", history: History | None) -> None:
        """The next window replaces report.html, so one that pages keeps a copy to link to."""
        window, files = measured.window, report_files(measured.run)
        copy = f"report-{digest(window.config, window.id, window.started)[:12]}.html"
        if is_written := self._wrote({**files, copy: files["report.html"]}):
            url = self.report_url(measured.settings.report_url if measured.settings else None, window.id, copy)
            window = window.model_copy(update={"report": url})
        pages = history.record(window, windows=measured.windows) if history else ()
        if is_written and all(page.is_recovery for page in pages):
            (self._out / copy).unlink(missing_ok=True)

    def report_url(self, configured: str | None, window: str, file: str) -> str:
        base = self.env.get("GATE_REPORT_URL", "").strip() or configured
        folder = base.replace("{window}", quote(window, safe="")) if base else self._out.resolve().as_uri()
        return f"{folder.rstrip('/')}/{file}"

    def write(self, files: Mapping[str, str]) -> None:
        if files:
            self._wrote(files)

    def deliver(self, history: History, config: str) -> list[Delivery]:
        return deliver(history, webhook_channels(self.env), config)

    def lines(self) -> list[str]:
        """What to print after the summary."""
        unsent = [f"No page could be sent: {self.webhook_problem}"] if self.webhook_problem else []
        return [*self.notes, *(self.problems or unsent), *filter(None, [self._ending])]

    def _wrote(self, files: Mapping[str, str]) -> bool:
        try:
            write_files(self._out, files)
        except UsageError as error:
            self._ending = str(error)
            return False
        self._ending = f"Reports are in {os.fsencode(self._out).decode(errors='replace')}."
        return True
