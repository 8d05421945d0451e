"""Whether the agents that a window ran are the ones that were promoted."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from gate.core.errors import UsageError
from gate.core.snapshot import Snapshot
from gate.pipeline.discovery import has_unknown_tools
from gate.report.wording import listing
from gate.spec.project import Project
from gate.text.visible import one_line
from gate.verdict.release.candidates import read_candidate
from gate.verdict.release.versions import fingerprints

_PARTS = {"prompt": "prompt", "tools": "tools", "model": "model", "fixtures": "fixtures", "watched": "watched files"}


def differences(project: Project, snapshot: Snapshot, own_files: Collection[str] = ()) -> Iterator[str]:
    """A sentence each. `own_files` are files and folders that the canary writes, which no program was tested with."""
    path = project.production_path
    try:
        promoted = read_candidate(snapshot.read(path), path)
    except FileNotFoundError:
        return
    except (OSError, UsageError) as error:
        yield one_line(f"The promoted fingerprints could not be compared, as {path} cannot be read. {error}")
        return
    before = {each.agent: each for each in promoted.agents}
    release = f"the release promoted on {promoted.created:%Y-%m-%d}"
    for now in fingerprints(_without(project, own_files)):
        if (then := before.pop(now.agent, None)) is None:
            yield f"Agent {now.agent} was not in {release}."
            continue
        agent = project.agents[now.agent]
        # A program that never reached the model has shown neither.
        unseen = ("prompt", "tools") if has_unknown_tools(agent) and not (agent.prompt or agent.tools) else ()
        changed = [key for key in _PARTS if key not in unseen and getattr(now, key) != getattr(then, key)]
        if changed:
            parts = listing([_PARTS[key] for key in changed], str, most=len(_PARTS))
            yield f"Agent {now.agent} differs from {release} in its {parts}."
    yield from (one_line(f"Agent {name} was in {release}, and is gone.") for name in before)


def _without(project: Project, own_files: Collection[str]) -> Project:
    def is_own(path: str) -> bool:
        return any(path in (own, f"{own}-journal") or path.startswith(f"{own}/") for own in own_files)

    agents = {
        name: replace(agent, watched={path: it for path, it in agent.watched.items() if not is_own(path)})
        for name, agent in project.agents.items()
    }
    return replace(project, agents=agents)
