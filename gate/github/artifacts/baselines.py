"""Finds a base branch's baseline, and the last release that passed, among the artifacts of earlier runs.

An artifact is trusted only if that branch or tag really made it.
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import PurePosixPath

from gate.core.errors import UsageError
from gate.core.run import BaselineSource, Run
from gate.core.stored import parse_run
from gate.github.artifacts.transfer import Artifact, Downloads, artifact_name
from gate.github.event import WorkflowRun
from gate.github.rest import GitHubError, GitRef, Rest
from gate.github.routing import BASELINE_EVENTS, RELEASE_EVENTS
from gate.pipeline.earlier.baseline import Baseline
from gate.verdict.release.bar import Reference
from gate.verdict.release.candidates import CANDIDATE_FILE, read_candidate

# The workflow's token has 1,000 requests an hour for the whole repository.
_MOST_LISTED = 3000
_MOST_COMPARED = 30
_ENOUGH_ANCESTORS = 5
_MOST_TRIED = 20
_UNREADABLE = "The previous candidate could not be read, and a release does not pass without it"


@dataclass(frozen=True)
class Baselines:
    rest: Rest
    downloads: Downloads
    workflows: tuple[str, ...] = ()  # Empty for any workflow of the repository.

    def find(self, config: str, branch: str, commit: str) -> Baseline:
        """The baseline nearest before `commit`. Its note tells "there is none" from "it could not be read"."""
        problems: list[str] = []
        try:
            artifacts = [it for it in self.listed(artifact_name("baseline", config)) if it.origin.head_branch == branch]
        except GitHubError as error:
            return _unreadable(branch, error.advice("actions: read"))
        live = [artifact for artifact in artifacts if not artifact.expired]
        for artifact in islice(self.nearest_first(live, commit, problems), _MOST_TRIED):
            try:
                if self.is_trusted(artifact, BASELINE_EVENTS):
                    run = self._read(artifact, config)
                    note = f"A nearer baseline of {branch} could not be read: {problems[0]}" if problems else None
                    return Baseline(run, BaselineSource.ARTIFACT, note)
            except GitHubError as error:
                problems.append(error.advice("actions: read"))
            except UsageError as error:
                problems.append(" ".join(str(error).split()))
        if problems:
            return _unreadable(branch, problems[0])
        if artifacts and not live:
            return Baseline(None, BaselineSource.ARTIFACT, f"The baseline of {branch} has expired.")
        return Baseline(None, BaselineSource.ARTIFACT, f"There is no baseline of {branch} at or before {commit[:7]}.")

    def listed(self, name: str) -> list[Artifact]:
        """Newest first. A re-run keeps its run's id, so an old commit's fresh artifact does not jump ahead."""
        listed = islice(self.rest.pages("actions/artifacts", Artifact, key="artifacts", name=name), _MOST_LISTED)
        ours = [artifact for artifact in listed if artifact.name == name and artifact.is_own]
        return sorted(ours, key=lambda artifact: (artifact.origin.id, artifact.id), reverse=True)

    def nearest_first(self, artifacts: list[Artifact], commit: str, problems: list[str]) -> Iterator[Artifact]:
        by_commit: dict[str, list[Artifact]] = {}
        for artifact in artifacts:
            by_commit.setdefault(artifact.origin.head_sha, []).append(artifact)
        yield from by_commit.pop(commit, ())
        distances: dict[str, int] = {}
        for candidate in islice(by_commit, _MOST_COMPARED):
            try:
                compared = self.rest.compare(candidate, commit)
            except GitHubError as error:
                if error.status in (404, 422):  # A force push removed the commit, or it has another history.
                    continue
                problems.append(error.advice("contents: read"))
                break
            if compared.status in ("ahead", "identical"):
                distances[candidate] = compared.ahead_by
            if len(distances) == _ENOUGH_ANCESTORS:
                break
        for ancestor in sorted(distances, key=distances.__getitem__):
            yield from by_commit[ancestor]

    def is_trusted(self, artifact: Artifact, events: Collection[str]) -> bool:
        run = self.rest.get(f"actions/runs/{artifact.origin.id}", WorkflowRun)
        head = run.head_repository.id if run.head_repository else None
        expected = not self.workflows or _file_name(run.path) in map(_file_name, self.workflows)
        return expected and run.event in events and head in (None, artifact.origin.repository_id)

    def _read(self, artifact: Artifact, config: str) -> Run:
        run = parse_run(self.downloads.read(artifact.id, "run.json", artifact.digest), f"artifact {artifact.id}")
        if run.config != config or not run.can_be_baseline:
            raise GitHubError(f"artifact {artifact.id} holds no usable run of {config}")
        return run


@dataclass(frozen=True)
class ReleaseArtifacts:
    baselines: Baselines
    is_base_branch: Callable[[str], bool]

    def find(self, config: str, commit: str) -> Reference:
        """The nearest at or before `commit`. Raises `UsageError` rather than settle for an older one, or for none."""
        try:
            return self._find(config, commit)
        except GitHubError as error:
            raise UsageError(f"{_UNREADABLE}: {error.advice('actions: read')}") from None

    def _find(self, config: str, commit: str) -> Reference:
        problems: list[str] = []
        listed = [each for each in self.baselines.listed(artifact_name("candidate", config)) if self._may_release(each)]
        nearest_first = self.baselines.nearest_first(listed, commit, problems)
        artifact = next(filter(self._is_trusted, nearest_first), None)
        if problems:
            raise UsageError(f"{_UNREADABLE}: {problems[0]}")
        if artifact is None:
            return Reference(note=f"No release has passed at or before {commit[:7]}, or its artifact is gone.")
        if artifact.expired:
            return Reference(note=f"The artifact of the last one, {artifact.origin.head_sha[:7]}, has expired.")
        data = self.baselines.downloads.read(artifact.id, CANDIDATE_FILE, artifact.digest)
        return Reference(read_candidate(data, f"The previous candidate, artifact {artifact.id},"))

    def _may_release(self, artifact: Artifact) -> bool:
        name = artifact.origin.head_branch or ""
        return self.is_base_branch(name) or name in self._tags

    def _is_trusted(self, artifact: Artifact) -> bool:
        """GitHub gives a tag's name as the run's branch, and any branch can be named after a tag."""
        name, commit = artifact.origin.head_branch or "", artifact.origin.head_sha
        return self.baselines.is_trusted(artifact, RELEASE_EVENTS) and (
            self.is_base_branch(name)
            or self._tags[name] == commit
            or self.baselines.rest.compare(name, commit).status == "identical"
        )

    @cached_property
    def _tags(self) -> dict[str, str]:
        refs = self.baselines.rest.unpaged("git/matching-refs/tags", GitRef)
        return {each.ref.removeprefix("refs/tags/"): each.object.sha for each in refs}


def _file_name(workflow: str) -> str:
    return PurePosixPath(workflow.partition("@")[0]).name


def _unreadable(branch: str, why: str) -> Baseline:
    return Baseline(None, BaselineSource.ARTIFACT, f"The baseline of {branch} could not be read: {why}")
