"""Finds the last release that passed, among the artifacts of base branches and tags."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from gate.core.errors import UsageError
from gate.core.frozen import Record
from gate.github.artifacts.baselines import Artifact, Baselines
from gate.github.artifacts.uploads import artifact_name
from gate.github.failures import GitHubError
from gate.github.rest import Commit
from gate.github.routing import RELEASE_EVENTS
from gate.verdict.release.candidates import CANDIDATE_FILE, read_candidate
from gate.verdict.release.conditions import Reference

_UNREADABLE = "The previous candidate could not be read, and a release does not pass without it"


class _Ref(Record):
    ref: str
    object: Commit  # For an annotated tag, the tag itself.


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
        refs = self.baselines.rest.unpaged("git/matching-refs/tags", _Ref)
        return {each.ref.removeprefix("refs/tags/"): each.object.sha for each in refs}
