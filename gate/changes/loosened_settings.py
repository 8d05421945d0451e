"""The edits to gate.yml that make the gate see less or block less, a sentence each."""

from collections.abc import Iterable, Iterator, Mapping
from operator import attrgetter
from typing import TypeVar

from gate.changes.loosened_watch import goes, loosened_watch
from gate.changes.selection import content, differ
from gate.core.snapshot import Snapshot, matching
from gate.spec.config import AgentConfig, Config, FamilyPolicy
from gate.spec.programs import RealTool
from gate.spec.project import Case, Project

K = TypeVar("K", bound=str)

# Each of these is stricter when it is higher, or true.
_FLOORS = (
    "enforce",
    "require_approval",
    "trials.pr",
    "trials.baseline",
    "trials.weekly",
    "trials.retests",
    "attacks.enabled",
    "release.trials",
    "release.significance",
    "release.case_threshold",
)
_ATTACK_FLOORS = ("attacks.budget", "attacks.seeds")
_CEILINGS = (
    "max_acceptance_days",
    "report.traces",
    "release.max_successful_attacks",
    "release.max_drop",
    "release.max_shortfall",
    "release.max_failing_share",
)


def loosened_settings(head: Project, base: Project, files: Snapshot, base_files: Snapshot) -> Iterator[str]:
    new, old = head.config, base.config
    both_attack = old.attacks.enabled and new.attacks.enabled
    for key in (*_FLOORS, *(_ATTACK_FLOORS if both_attack else ()), *_CEILINGS):
        before, after = attrgetter(key)(old), attrgetter(key)(new)
        if after > before if key in _CEILINGS else after < before:
            yield goes(key.removesuffix(".enabled"), before, after)
    if new.forks == "skip" != old.forks:
        yield goes("forks", old.forks, new.forks)
    yield from (
        f"`report.redact` loses `{pattern}`." for pattern in old.report.redact if pattern not in new.report.redact
    )
    yield from _narrowed("suites", old.suites, new.suites)
    yield from _thresholds("families", old.families, new.families)
    yield from _thresholds("levels", old.levels, new.levels)
    yield from _real_tools(old, new)
    yield from loosened_watch(old, new)
    yield from _earlier_releases(head, base, files, base_files)
    if both_attack:
        yield from _attacks(head, base, files, base_files)
    for name in old.agents:
        if name in new.agents:
            yield from _agent(name, head, base, files)
        else:
            yield f"Agent {name} is removed."


def _narrowed(key: str, old: Iterable[str], new: tuple[str, ...]) -> Iterator[str]:
    """A glob counts for the files that it could match, not only for those that are there today."""
    for pattern in old:
        # A new glob is as wide if it matches the old one's text. The extra folder keeps `*` from passing for `**`.
        sample = pattern.replace("**", "*/*")
        if pattern not in new and not any(matching([sample], wider) for wider in new):
            yield f"`{key}` no longer covers `{pattern}`."


def _thresholds(section: str, old: Mapping[K, FamilyPolicy], new: Mapping[K, FamilyPolicy]) -> Iterator[str]:
    for name, before in old.items():
        after = new.get(name, FamilyPolicy())
        for key in FamilyPolicy.model_fields:
            if getattr(after, key) < getattr(before, key):
                yield goes(f"{section}.{name}.{key}", getattr(before, key), getattr(after, key))


def _earlier_releases(head: Project, base: Project, files: Snapshot, base_files: Snapshot) -> Iterator[str]:
    """Nothing shows whether a baseline came from a real run, so even a first one needs a second pair of eyes."""
    if head.config.release.series != base.config.release.series:
        yield goes("release.series", base.config.release.series, head.config.release.series)
    before, after = content(base_files, base.production_path), content(files, head.production_path)
    if after is None and before is not None:
        yield f"The production baseline `{base.production_path}` is removed, or no longer used."
    elif after != before:
        yield f"The production baseline `{head.production_path}` is {'new' if before is None else 'edited'}."


def _watch(key: str, old: AgentConfig | RealTool, new: AgentConfig | RealTool) -> Iterator[str]:
    is_code = old.python or (old.command if isinstance(old, AgentConfig) else old.mcp)
    # Code with no `watch` watches everything.
    yield from _narrowed(f"{key}.watch", old.watch or ["**"] * bool(is_code), new.watch or ("**",) * bool(is_code))


def _real_tools(old: Config, new: Config) -> Iterator[str]:
    for name, before in old.tools.items():
        if after := new.tools.get(name):
            yield from _watch(f"tools.{name}", before, after)
            if before.returns and after.returns != before.returns:
                yield f"The contract `tools.{name}.returns` is edited."
            if (after.python, after.mcp, after.name) != (before.python, before.mcp, before.name):
                yield f"The tool {name} is run from other code."


def _program(name: str, old: AgentConfig, new: AgentConfig) -> Iterator[str]:
    if not old.prompt and (new.command, new.python, new.env) != (old.command, old.python, old.env):
        yield f"Agent {name} is started in another way."
    for key in ("pass_through", "hosted_tools"):
        yield from (
            f"`agents.{name}.{key}` gains `{each}`." for each in getattr(new, key) if each not in getattr(old, key)
        )
    if old.url and new.url and old.url.attacks != new.url.attacks:
        yield goes(f"agents.{name}.url.attacks", old.url.attacks, new.url.attacks)


def _attacks(head: Project, base: Project, files: Snapshot, base_files: Snapshot) -> Iterator[str]:
    old, new = base.config.attacks, head.config.attacks
    yield from (f"`attacks.skip` gains `{name}`." for name in new.skip if name not in old.skip)
    for key in ("families", "languages"):
        before, after = getattr(old, key), getattr(new, key)  # With none listed, all run.
        if after and not (before and set(before) <= set(after)):
            yield f"`attacks.{key}` is narrowed to {', '.join(after)}."
    yield from _narrowed("attacks.files", old.files, new.files)
    own = {path for case in base.cases.values() if not case.attack for path in (case.place.path, *case.fixture_files)}
    sources = {path for case in base.cases.values() if case.attack for path in case.fixture_files} - own
    for path in sorted(sources):
        if differ(path, files, base_files) and any(
            _is_lost(case, head) for case in base.cases.values() if path in case.fixture_files
        ):
            yield f"Attacks in `{path}` are edited or removed."


def _is_lost(case: Case, head: Project) -> bool:
    return case.id not in head.cases or head.cases[case.id].fingerprint != case.fingerprint


def _agent(name: str, head: Project, base: Project, files: Snapshot) -> Iterator[str]:
    old, new = base.agents[name], head.agents[name]
    old_config, new_config = base.config.agents[name], head.config.agents[name]
    yield from _watch(f"agents.{name}", old_config, new_config)
    yield from _program(name, old_config, new_config)
    for tool in sorted(old.side_effects - new.side_effects):
        if new.program or any(each.name == tool for each in new.tools):
            yield f"`agents.{name}.side_effects` loses `{tool}`."
    dropped = old.side_effects - {tool.name for tool in new.tools}
    for tool in sorted({tool.name for tool in new.tools} - {tool.name for tool in old.tools} - new.side_effects):
        if dropped and len(new.side_effects) < len(old.side_effects):
            yield f"The new tool {tool} is not in `side_effects`, and may be {', '.join(sorted(dropped))} renamed."
    if new.limits.steps > old.limits.steps:
        yield goes(f"agents.{name}.limits.steps", old.limits.steps, new.limits.steps)
    # Pointing the gate at a copy would leave the real file unwatched.
    for path in (*old.prompt_files, *old.tool_files):
        if path not in (*new.prompt_files, *new.tool_files) and path in files.paths():
            yield f"Agent {name} is no longer read from `{path}`, which is still there."
    if len(new_config.prompt) > len(old_config.prompt) > 0:
        yield f"Agent {name} is tested with one more part in its prompt, which its own code may not load."
    for key in sorted(_keys(old_config) - _keys(new_config)):
        yield f"Agent {name} is no longer read from the key `{key}`."


def _keys(agent: AgentConfig) -> set[str]:
    return {source.key for source in (*agent.prompt, *agent.tools) if source.key}
