"""Takes a run to everywhere that it belongs. Nothing that fails here changes the verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from gate.core.candidate import Candidate
from gate.core.dossier import Dossier
from gate.core.errors import UsageError
from gate.core.run import Run, Verdict
from gate.core.stored import write_files
from gate.github.approvals.approval import comment_trailer
from gate.github.artifacts.transfer import artifact_name
from gate.github.clients import Clients
from gate.github.event import Event
from gate.github.inputs import Inputs, Workspace
from gate.github.posts.own_posts import Author, HiddenNotes, TrackingIssue, health_of, keep_comment
from gate.github.rest import GitHubError
from gate.github.routing import BASELINE_EVENTS, Route
from gate.report.comment import marker, render_comment
from gate.report.files import report_files
from gate.verdict.release.candidates import CANDIDATE_FILE, candidate_text

_FILE_OUTPUTS = {"run-file": "run.json", "comment-file": "comment.md", "sarif-file": "results.sarif"}


@dataclass(frozen=True)
class Published:
    outputs: Mapping[str, str] = field(default_factory=dict)
    report_url: str | None = None
    problems: tuple[str, ...] = ()


@dataclass(frozen=True)
class Publisher:
    event: Event
    inputs: Inputs
    workspace: Workspace
    clients: Clients
    _problems: list[str] = field(default_factory=list)

    def publish(self, run: Run, route: Route) -> Published:
        files = report_files(run, report_url=self.event.run_url)
        paths = self._write_reports(files)
        if route.stores_baseline and run.cases:
            self._store_baseline(run, files["run.json"])
        if run.release and run.verdict is Verdict.PASS and route.comments_on is None:
            self._store_candidate(run.release.candidate, self._candidate_obstacle(run, route))
        if run.dossier:
            self._keep_dossier(run.dossier, run.config)
        url = (self._upload_reports(files) if run.cases or run.rules else None) or self.event.run_url
        author = Author(self.clients.rest, self.event, marker(run.config))
        if route.comments_on is not None:
            self._comment(author, route.comments_on, run, url)
        # A manual run can be told to check out anything.
        if route.keeps_issue and (self.event.name == "schedule" or not self._wrong_checkout(run)):
            self._track(author, run, url)
        return Published({**paths, "report-url": url}, url, tuple(self._problems))

    def publish_files(self, files: Mapping[str, str], *, upload: bool = True) -> Published:
        """For a step that keeps no comment, baseline or tracking issue."""
        paths = self._write_reports(files)
        url = (self._upload_reports(files) if files and upload else None) or self.event.run_url
        return Published({**paths, "report-url": url}, url, tuple(self._problems))

    def _keep_dossier(self, dossier: Dossier, config: str) -> None:
        from gate.github.artifacts.dossiers import Dossiers

        try:
            if dossiers := Dossiers.of(self.clients, self.event, config):
                dossiers.keep(dossier)
        except GitHubError as error:
            self._problems.append(f"The next push will pay for these trials again, as an upload failed: {error}.")

    def _wrong_checkout(self, run: Run) -> str | None:
        is_wrong = run.commit and self.event.sha and run.commit != self.event.sha
        return f"the checkout is not the commit that started this run ({self.event.sha[:7]})" if is_wrong else None

    def _write_reports(self, files: Mapping[str, str]) -> dict[str, str]:
        out = self.workspace.locate(self.inputs.out)
        try:
            write_files(out, files)
        except UsageError as error:
            self._problems.append(str(error))
            return {}
        paths = {"out": out, **{output: out / name for output, name in _FILE_OUTPUTS.items() if name in files}}
        return {name: self.workspace.relative(path) for name, path in paths.items()}

    def _store_baseline(self, run: Run, text: str) -> None:
        try:
            if obstacle := self._baseline_obstacle(run):
                self._problems.append(f"The baseline was not stored: {obstacle}.")
                return
            if self.inputs.baseline_file:
                file = self.workspace.locate(self.inputs.baseline_file)
                write_files(file.parent, {file.name: text})
            else:
                self.clients.uploads.replace(artifact_name("baseline", run.config), {"run.json": text})
            self.clients.runner.log("The baseline was stored.")
        except UsageError as error:
            self._problems.append(f"The baseline was not stored. {error}")
        except GitHubError as error:
            self._problems.append(
                f"The baseline was not stored: {error}. The input `baseline-file` can keep it instead."
            )

    def _baseline_obstacle(self, run: Run) -> str | None:
        if not run.can_be_baseline:
            return "the run was not finished" if run.partial else "over 5% of the cases errored"
        if obstacle := self._wrong_checkout(run):
            return obstacle
        if self.inputs.baseline_file:
            return None
        if self.event.name not in BASELINE_EVENTS:
            return f"no pull request would trust an artifact from a {self.event.name} event"
        if not self.clients.uploads.available:
            return "this runner has no artifact service. Set the input `baseline-file`"
        return None

    def _store_candidate(self, candidate: Candidate, obstacle: str | None) -> None:
        if obstacle is None:
            files = {CANDIDATE_FILE: candidate_text(candidate)}
            try:
                self.clients.uploads.replace(artifact_name("candidate", candidate.config), files)
                self.clients.runner.log("The candidate was stored.")
                return
            except GitHubError as error:
                obstacle = str(error)
        self._problems.append(f"The next release will not be compared with this one: {obstacle}.")

    def _candidate_obstacle(self, run: Run, route: Route) -> str | None:
        if not route.stores_candidate:
            return f"a {self.event.name} event on {self.event.ref} is not trusted to set the bar"
        if obstacle := self._wrong_checkout(run):
            return obstacle
        return None if self.clients.uploads.available else "this runner has no artifact service"

    def _upload_reports(self, files: Mapping[str, str]) -> str | None:
        if not (self.inputs.upload_reports and self.clients.uploads.available):
            return None
        try:
            artifact = self.clients.uploads.add(artifact_name("report", self.workspace.config), files)
        except GitHubError as error:
            self._problems.append(f"The reports were not uploaded: {error}. They are in {self.inputs.out}.")
            return None
        return f"{self.event.run_url}/artifacts/{artifact}" if artifact else None

    def _comment(self, author: Author, number: int, run: Run, url: str) -> None:
        relevant = run.verdict is not Verdict.SKIPPED or any(
            (run.acceptance_notes, run.notes, run.loosenings, run.lints, run.rules)
        )
        notes = HiddenNotes(run.dossier.confirmed if run.dossier else (), comment_trailer(run))
        try:
            done = keep_comment(author, number, render_comment(run, report_url=url), notes, create=relevant)
            self.clients.runner.log(done)
        except GitHubError as error:
            fork = " GitHub grants it to no pull request from a fork." if self.event.from_fork else ""
            advice = error.advice("pull-requests: write")
            self._problems.append(f"The comment was not posted: {advice}{fork if error.status == 403 else ''}")

    def _track(self, author: Author, run: Run, url: str) -> None:
        try:
            done = TrackingIssue(author, run.config).keep(health_of(run), render_comment(run, report_url=url))
            self.clients.runner.log(done)
        except GitHubError as error:
            self._problems.append(f"The tracking issue was not updated: {error.advice('issues: write')}")
