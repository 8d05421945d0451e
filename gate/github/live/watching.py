"""The modes `canary` and `drift`: measure, add to the history, and page."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import TypeVar

from gate.core.errors import UsageError
from gate.core.run import Mode
from gate.github.evaluation import Evaluation
from gate.github.failures import UnansweredError
from gate.github.live.carried_history import CarriedHistory
from gate.github.live.incident_issues import IncidentIssues
from gate.github.live.window_summary import window_summary
from gate.github.outcome import StepOutcome
from gate.github.posts.publishing import Published, Publisher
from gate.github.routing import Route
from gate.live.alerts.delivery import AlertChannel, deliver
from gate.live.alerts.webhook import webhook_channels, webhook_problem
from gate.live.alerts.wording import delivery_lines
from gate.live.canary import summary as canary_summary
from gate.live.canary.measure import run_window
from gate.live.drift import result as drift_result
from gate.live.drift.sources import files_in
from gate.live.drift.watch import Watch, watch
from gate.live.history.store import History, is_url, open_history
from gate.live.pager import Pager
from gate.live.pulse.page import PULSE_FILE, render_pulse
from gate.live.pulse.stream import read_streams
from gate.live.window import VERDICTS, State, Window, WindowSource
from gate.pipeline.progress import shown_progress
from gate.report.files import report_files
from gate.spec.load import load_config

T = TypeVar("T")
_CHARTED = 336
_DRIFT = {
    State.GOOD: "live conversations are good",
    State.BAD: "live conversations are under a threshold, or a variant loses",
    State.UNKNOWN: "too few live conversations could be judged",
}


@dataclass
class Watching:
    evaluation: Evaluation
    now: datetime
    _problems: list[str] = field(default_factory=list)  # Each means that someone may not be paged.
    _told: list[str] = field(default_factory=list)
    _files: dict[str, str] = field(default_factory=dict)
    _pager: Pager = field(default_factory=Pager)
    _shown: list[Window] = field(default_factory=list)  # Those whose traces a page may link to.

    def canary(self) -> tuple[StepOutcome, Published]:
        event, inputs = self.evaluation.event, self.evaluation.inputs
        own_files = self.evaluation.workspace.in_repository(inputs.out, *self._own_store())
        with self.evaluation.job(Route(Mode.FULL), self.now) as job, shown_progress() as progress:
            # A run that is repeated is the same window, and counts once.
            measured = run_window(job, f"run-{event.run_id}", own_files=own_files, progress=progress)
        window = measured.window.model_copy(update={"report": event.run_url})
        self._in_history(
            WindowSource.CANARY, lambda history: history and history.record(window, windows=measured.windows)
        )
        self._shown.append(window)
        outcome = replace(StepOutcome.of(measured.run), exit_code=measured.exit_code)
        files = report_files(measured.run, report_url=event.run_url)
        return self._ended(outcome, canary_summary.summary(window, self._pager), files)

    def drift(self) -> tuple[StepOutcome, Published]:
        evaluation, workspace = self.evaluation, self.evaluation.workspace
        if not evaluation.inputs.conversations:
            raise UsageError("`mode: drift` needs the input `conversations`: the files or folders to read.")
        job = Watch(
            files_in(workspace.matching(evaluation.inputs.conversations)),
            self.now,
            evaluation.inputs.over(evaluation.env),
            config_path=workspace.config,
            report_url=lambda window, file: evaluation.event.run_url,
            bad_line=evaluation.clients.runner.warn,
        )
        if (workspace.root / workspace.config).exists() or workspace.config != "gate.yml":
            files = evaluation.checkout().files
            config = load_config(files, workspace.config)
            job = replace(job, settings=config.drift, config=config, snapshot=files)
        result = self._in_history(WindowSource.DRIFT, lambda history: watch(job, history))
        outcome = StepOutcome.bare(VERDICTS[result.state], _DRIFT[result.state], workspace.config, self.now)
        outcome = replace(outcome, exit_code=result.exit_code)
        return self._ended(outcome, drift_result.summary(result, self._pager), result.files)

    def _own_store(self) -> list[str]:
        store = self.evaluation.store
        return [store] if store and not is_url(store) else []

    def _in_history(self, source: WindowSource, record: Callable[[History | None], T]) -> T:
        """Without a history there is still a result to show. A page is stored before it is sent."""
        with self._located(source) as (store, carried):
            if store is None:
                return record(None)
            config = self.evaluation.workspace.config
            with open_history(store) as history:
                known = {page.id for page in history.pages(source, config)}
                result = record(history)
                self._keep(carried, after_sending=False)
                deliveries = deliver(history, self._channels(), config)
                if any(each.sent for each in deliveries):
                    self._keep(carried, after_sending=True)
                self._pager = history.pager(source, config)
                self._files[PULSE_FILE] = render_pulse(read_streams(history, _CHARTED), self.now)
                if source is WindowSource.DRIFT:
                    pages = [page for page in history.pages(source, config) if page.id not in known]
                    paged = (history.window(source, config, page.incident.window) for page in pages)
                    self._shown += filter(None, paged)
        for delivery in deliveries:
            self._told += delivery_lines(replace(delivery, problem=None))
            self._problems += delivery_lines(replace(delivery, sent=()))
        if self._pager.incidents and not deliveries:
            self._told.append("There is no webhook and no issue, so nobody is paged.")
        return result

    @contextmanager
    def _located(self, source: WindowSource) -> Iterator[tuple[str | None, CarriedHistory | None]]:
        evaluation = self.evaluation
        if evaluation.store:
            yield evaluation.located_store(), None
        else:
            config = evaluation.workspace.config
            with CarriedHistory.temporary(evaluation.clients, evaluation.event, source, config) as carried:
                yield (str(carried.file), carried) if self._fetched(carried) else (None, None)

    def _fetched(self, carried: CarriedHistory) -> bool:
        try:
            if obstacle := carried.obstacle():
                raise UnansweredError(f"The history cannot be carried, as {obstacle}. Set the input `store`.")
            if not carried.fetch():
                self._told.append("No earlier history was found, so this run starts one.")
        except UnansweredError as error:
            self._problems.append(f"Nothing was recorded, and nobody paged. {error}")
            return False
        return True

    def _keep(self, carried: CarriedHistory | None, *, after_sending: bool) -> None:
        try:
            if carried:
                carried.keep(after_sending=after_sending)
        except UnansweredError as error:  # The page still goes out: twice is better than never.
            self._problems.append(str(error))

    def _channels(self) -> list[AlertChannel]:
        evaluation = self.evaluation
        issues = [IncidentIssues(evaluation.clients.rest, evaluation.event)] * evaluation.inputs.tracking_issue
        return [*webhook_channels(evaluation.env), *issues]

    def _ended(self, outcome: StepOutcome, text: str, files: Mapping[str, str]) -> tuple[StepOutcome, Published]:
        evaluation = self.evaluation
        code = outcome.exit_code or 3 * bool(self._problems)
        if problem := webhook_problem(evaluation.env):
            self._problems.append(f"No page can be sent: {problem}")
            code = 2
        publisher = Publisher(evaluation.event, evaluation.inputs, evaluation.workspace, evaluation.clients)
        published = publisher.publish_files({**files, **self._files})
        text = "\n".join([text, *self._told])
        summary = window_summary(outcome.run, text, self._shown, published.report_url)
        published = replace(published, problems=(*self._problems, *published.problems))
        return replace(outcome, exit_code=code, log=text, summary=summary), published
