"""The Action's side of the weekly search: what it starts from, and where its wins may be shown."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from gate.core.errors import UsageError
from gate.core.run import Run
from gate.core.search_results import SearchReport
from gate.core.stored import remove_files, write_files
from gate.github.artifacts.transfer import artifact_name
from gate.github.clients import Clients
from gate.github.event import Event, Repo
from gate.github.posts.proposal import CaseProposal, advice_on
from gate.github.rest import GitHubError
from gate.github.routing import BASELINE_EVENTS
from gate.pipeline.job import Job
from gate.pipeline.progress import shown_progress
from gate.redteam.found import FOUND
from gate.redteam.state import STATE, SearchState, parse_state
from gate.redteam.weekly import files_adding, only_counts, weekly_search
from gate.report.markdown import blocks
from gate.report.search import search_section
from gate.spec.load import load_config
from gate.text.display import count

_ADVICE = (
    "The weekly search saw these attacks work. Each is now a case, with an acceptance so that this can merge. Put an "
    "owner's name on it. Once the agent is fixed, delete the acceptance, and the case keeps it fixed."
)
_MOST_TRIED = 5


@dataclass(frozen=True)
class Searching:
    event: Event
    clients: Clients
    job: Job
    out: Path

    def added_to(self, run: Run) -> Run:
        config = load_config(self.job.snapshot, self.job.config)
        remove_files(self.out, (FOUND, STATE))
        with shown_progress("calls") as progress:
            state = weekly_search(self.job, run, config, self._earlier, progress)
        if state is None:
            return run
        report = state.report
        if not (config.redteam.publish or self._is_private()):
            report = only_counts(report)
        elif report.goals:
            self._keep(state)
            report = self._proposed(state) if state.proven and config.redteam.pull_request else report
        return run.model_copy(update={"search": report})

    def _is_private(self) -> bool:
        """In doubt it is not. The event of a schedule may say nothing of the repository."""
        with suppress(GitHubError):
            known = self.event.payload.repository.private
            return bool(self.clients.rest.repository(Repo).private if known is None else known)
        return False

    @property
    def _artifact(self) -> str:
        return artifact_name("redteam", self.job.config)

    def _earlier(self) -> SearchState:
        """It only saves calls, so one that cannot be read is done without."""
        baselines = self.clients.baselines
        with suppress(GitHubError, UsageError):
            own = (it for it in baselines.listed(self._artifact) if it.origin.head_branch == self.event.branch)
            for each in islice((it for it in own if not it.expired), _MOST_TRIED):
                if baselines.is_trusted(each, BASELINE_EVENTS):
                    return parse_state(baselines.downloads.read(each.id, STATE, each.digest), STATE)
        return SearchState()

    def _keep(self, state: SearchState) -> None:
        files = state.model_copy(update={"attempts": ()}).files()
        try:
            write_files(self.out, files)
            if self.clients.uploads.available:
                self.clients.uploads.replace(self._artifact, files)
        except (GitHubError, UsageError) as error:
            self.clients.runner.warn(f"The search's files were not kept: {error}")

    def _proposed(self, state: SearchState) -> SearchReport:
        job, report, branch = self.job, state.report, self.event.branch
        if branch is None or job.commit != self.event.sha:
            return _noting(report, "the checkout is not the tip of a branch.")
        try:
            files = files_adding(state.proven, job.snapshot, job.config, job.now.date())
            title = f"Add {count(report.found, 'attack')} that the weekly search found"
            body = blocks(_ADVICE, search_section(report, traces=10, rows=50, has_lead=False))
            proposal = CaseProposal(self.clients.rest, self.event, job.config, branch, "attacks")
            is_new, pull = proposal.open(files, title, body, sorted(each.win.id for each in state.proven))
        except UsageError as error:
            return _noting(report, str(error))
        except GitHubError as error:
            return _noting(report, advice_on(error))
        if is_new:
            return report.model_copy(update={"pull_request": pull.html_url})
        why = "an earlier one awaits review" if pull.state == "open" else "these cases were proposed before"
        return _noting(report, f"{why}: {pull.html_url}")


def _noting(report: SearchReport, why: str) -> SearchReport:
    return report.model_copy(update={"notes": (f"No pull request was opened: {why}", *report.notes)})
