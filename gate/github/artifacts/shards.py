"""Hands each shard's run to the job that merges them, as an artifact of the same workflow run."""

import re
from dataclasses import dataclass, replace

from gate.core.errors import UsageError
from gate.core.run import Run, Shard
from gate.core.stored import parse_run
from gate.github.artifacts.transfer import Artifact, artifact_name
from gate.github.clients import Clients
from gate.github.event import Event
from gate.github.rest import GitHubError

_FILE = "run.json"
_DAYS = 7


@dataclass(frozen=True)
class Shards:
    clients: Clients
    event: Event
    config: str

    def hand_over(self, shard: Shard, text: str) -> None:
        """Raises `GitHubError`."""
        name = f"{artifact_name('shard', self.config)}-{shard.index}-attempt-{self.event.attempt}"
        replace(self.clients.uploads, days=_DAYS).replace(name, {_FILE: text})

    def collect(self) -> list[Run]:
        """The last attempt of each. One that cannot be read is left out, and the merge finds it missing."""
        runs = []
        try:
            for artifact in self._latest():
                try:
                    data = self.clients.downloads.read(artifact.id, _FILE, artifact.digest)
                    runs.append(parse_run(data, artifact.name))
                except (GitHubError, UsageError) as error:
                    self.clients.runner.warn(f"The shard {artifact.name} could not be read: {error}")
        except GitHubError as error:
            self.clients.runner.warn(f"The shards could not be listed: {error.advice('actions: read')}")
        return runs

    def _latest(self) -> list[Artifact]:
        name = re.compile(rf"{re.escape(artifact_name('shard', self.config))}-(\d{{1,9}})-attempt-(\d{{1,9}})")
        listed = self.clients.rest.pages(f"actions/runs/{self.event.run_id}/artifacts", Artifact, key="artifacts")
        ours = {(int(found[1]), int(found[2])): each for each in listed if (found := name.fullmatch(each.name))}
        return list({index: ours[index, attempt] for index, attempt in sorted(ours)}.values())
