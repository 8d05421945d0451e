"""The Action's side of the modes `canary` and `drift`: its inputs, its history and issues, and the job summary."""

import html
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from datetime import datetime

from gate.core.errors import UsageError
from gate.core.run import Mode
from gate.github.evaluation import Evaluation
from gate.github.event import Event
from gate.github.live.carried_history import CarriedHistory
from gate.github.outcome import StepOutcome
from gate.github.posts.own_posts import Author
from gate.github.posts.publishing import Published, Publisher
from gate.github.rest import GitHubError, Rest, UnansweredError
from gate.github.routing import Route
from gate.live.alerts.delivery import Delivery, DeliveryError, deliver
from gate.live.alerts.webhook import webhook_channels
from gate.live.alerts.wording import facts, quotation, title
from gate.live.canary import Measured, watch_canary
from gate.live.drift.files import files_in
from gate.live.drift.watch import DriftJob, watch_drift
from gate.live.history.database import is_url
from gate.live.history.store import History, open_history
from gate.live.host import LiveHost, Watched
from gate.live.pager import Page
from gate.live.pulse.page import PULSE_FILE, draw_pulse
from gate.live.window import Window, WindowSource
from gate.report.excerpt import excerpt
from gate.report.files import report_files
from gate.report.markdown import blocks, bullets, code, escape, fence, link
from gate.report.summary import headline
from gate.report.wording import ICONS
from gate.text.display import clip

# GitHub drops a summary that is over 1 MiB.
_MOST_TRACES = 60
_MOST_CHARS = 3000

_RECOVERED = "<!-- gate-recovered -->"
_LONGEST_TITLE = 256


class Watching(LiveHost):
    no_channel = "There is no webhook and no issue, so nobody is paged."

    def __init__(self, evaluation: Evaluation, now: datetime) -> None:
        super().__init__(evaluation.env)
        self._evaluation, self._now = evaluation, now
        self._files: dict[str, str] = {}  # Published together, at the end.
        self._carried: CarriedHistory | None = None

    def canary(self) -> tuple[StepOutcome, Published]:
        evaluation, store = self._evaluation, self._evaluation.store
        stores = [store] if store and not is_url(store) else []
        own_files = evaluation.workspace.in_repository(evaluation.inputs.out, *stores)
        with evaluation.job(Route(Mode.FULL), self._now) as job:
            watched = watch_canary(job, self, f"run-{evaluation.event.run_id}", own_files)
        return self._publish(watched)

    def drift(self) -> tuple[StepOutcome, Published]:
        evaluation, workspace, inputs = self._evaluation, self._evaluation.workspace, self._evaluation.inputs
        if not inputs.conversations:
            raise UsageError("`mode: drift` needs the input `conversations`: the files or folders to read.")
        paths = files_in(workspace.matching(inputs.conversations))
        has_config = (workspace.root / workspace.config).exists() or workspace.config != "gate.yml"
        snapshot = evaluation.checkout().files if has_config else None
        env, warn = inputs.over(evaluation.env), evaluation.clients.runner.warn
        job = DriftJob(paths, self._now, env, snapshot, workspace.config, warn)
        return self._publish(watch_drift(job, self))

    @contextmanager
    def history(self, source: WindowSource) -> Iterator[History | None]:
        evaluation = self._evaluation
        with ExitStack() as held:
            store = evaluation.located_store()
            if not store:
                self._carried = held.enter_context(CarriedHistory.temporary(evaluation, source))
                store = self._fetch(self._carried)
            yield held.enter_context(open_history(store)) if store else None

    def check_folder(self) -> None:
        """The canary's job has done so. Drift goes on without, and says so when it publishes."""

    def earlier_window(self, config: str, id: str | None) -> None:
        """A workflow run that is repeated runs again, for its reports. It is the same window, and counts once."""

    def record_canary(self, measured: Measured, history: History | None) -> None:
        url = self._evaluation.event.run_url
        self.write(report_files(measured.run, report_url=url))
        if history:
            history.record(measured.window.model_copy(update={"report": url}), windows=measured.windows)

    def report_url(self, configured: str | None, window: str, file: str) -> str:
        return self._evaluation.event.run_url

    def write(self, files: Mapping[str, str]) -> None:
        self._files |= files

    def deliver(self, history: History, config: str) -> list[Delivery]:
        """A page is stored before it is sent."""
        evaluation = self._evaluation
        issues = [IncidentIssues(evaluation.clients.rest, evaluation.event)] * evaluation.inputs.tracking_issue
        self._keep(after_sending=False)
        deliveries = deliver(history, [*webhook_channels(self.env), *issues], config)
        if any(each.sent for each in deliveries):
            self._keep(after_sending=True)
        _, self._files[PULSE_FILE] = draw_pulse([history], self._now)
        return deliveries

    def _fetch(self, carried: CarriedHistory) -> str:
        """Returns its file, or nothing when this run has to go without."""
        try:
            if obstacle := carried.obstacle():
                raise UnansweredError(f"The history cannot be carried, as {obstacle}. Set the input `store`.")
            if not carried.fetch():
                self.notes.append("No earlier history was found, so this run starts one.")
        except UnansweredError as error:
            self.problems.append(f"Nothing was recorded, and nobody paged. {error}")
            return ""
        return str(carried.file)

    def _keep(self, *, after_sending: bool) -> None:
        try:
            if self._carried:
                self._carried.keep(after_sending=after_sending)
        except UnansweredError as error:  # The page still goes out: twice is better than never.
            self.problems.append(str(error))

    def _publish(self, watched: Watched) -> tuple[StepOutcome, Published]:
        evaluation = self._evaluation
        publisher = Publisher(evaluation.event, evaluation.inputs, evaluation.workspace, evaluation.clients)
        published = publisher.publish_files(self._files)
        unsent = [f"No page can be sent: {self.webhook_problem}"] if self.webhook_problem else []
        text = "\n".join([watched.summary, *self.notes])
        summary = _job_summary(watched, text, published.report_url)
        outcome = replace(StepOutcome.of(watched.run), exit_code=watched.exit_code, log=text, summary=summary)
        return outcome, replace(published, problems=(*self.problems, *unsent, *published.problems))


def _job_summary(watched: Watched, text: str, report_url: str | None) -> str:
    """It is where a page's link leads."""
    return blocks(
        f"## {ICONS[watched.run.verdict]} {escape(headline(watched.run))}",
        fence(clip(text, 20 * _MOST_CHARS)),
        link("The reports and the pulse page", report_url) if report_url else "",
        *_traces(watched.windows),
    )


def _traces(windows: Sequence[Window]) -> Iterator[str]:
    failures = {failure.id: failure for window in windows for failure in window.failures}
    for id, failure in list(failures.items())[:_MOST_TRACES]:
        trial = failure.trial
        told = excerpt(trial, withheld=failure.is_withheld)
        yield f'<a name="case-{html.escape(" ".join(id.split())[:200])}"></a>'
        yield f"### {code(id)} {trial.outcome}"
        yield fence(clip(told or trial.trace.error or "", _MOST_CHARS))


@dataclass(frozen=True)
class IncidentIssues:
    rest: Rest
    event: Event
    name = "the GitHub issue"

    def send(self, page: Page) -> None:
        try:
            # The search is retried with the write, so a POST that failed but landed is found and not repeated.
            self.rest.retries.retry(lambda: self._write(page))
        except GitHubError as error:
            raise DeliveryError(error.advice("issues: write")) from None

    def _write(self, page: Page) -> None:
        author = Author(self.rest, self.event, f"<!-- agent-redteam-gate-incident:{page.incident.id} -->")
        issues = author.issues("open") or author.issues("closed")
        if not page.is_recovery:
            if not issues:
                opening = {"title": title(page)[:_LONGEST_TITLE], "body": author.sign(_told(page))}
                self.rest.write("POST", "issues", opening)
            return
        for issue in (issue for issue in issues if _RECOVERED not in issue.text.splitlines()[:2]):
            body = blocks(f"{_RECOVERED}\n{_told(page)}", "---", issue.text.removeprefix(author.marker).strip())
            closing = {"body": author.sign(body), "state": "closed", "state_reason": "completed"}
            self.rest.write("PATCH", f"issues/{issue.number}", closing)


def _told(page: Page) -> str:
    return blocks(
        f"## {'✅' if page.is_recovery else '❌'} {escape(title(page))}",
        bullets([escape(fact) for fact in facts(page)]),
        fence(quoted) if (quoted := quotation(page)) else "",
        link("The window's failing traces", page.link) if page.link else "",
    )
