"""The edits to gate.yml that make the gate see less or block less, a sentence each."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from operator import attrgetter, lt
from typing import TypeVar

from gate.changes.globs import EVERYTHING, Globs
from gate.changes.selection import content, differ
from gate.changes.strictness import is_kept
from gate.core.repository.snapshot import Snapshot
from gate.guard.settings import GuardConfig
from gate.model.settings import Rates
from gate.spec.config import AgentConfig, Config, FamilyPolicy
from gate.spec.monitoring import Canary, Drift, minutes_in
from gate.spec.programs import RealTool
from gate.spec.project import Project

K = TypeVar("K", bound=str)


def loosened_settings(head: Project, base: Project, files: Snapshot, base_files: Snapshot) -> Iterator[str]:
    new, old = head.config, base.config
    both_attack = old.attacks.enabled and new.attacks.enabled
    yield from _lowered(old, new, "enforce", "require_approval")
    yield from _lowered(
        old, new, "trials.pr", "trials.small_suite", "trials.baseline", "trials.weekly", "trials.retests"
    )
    yield from _lowered(old, new, "attacks.enabled")
    yield from _lowered(old, new, "release.trials", "release.significance", "release.case_threshold")
    if both_attack:
        yield from _lowered(old, new, "attacks.budget", "attacks.seeds")
    yield from _raised(old, new, "max_acceptance_days", "report.traces", "release.max_successful_attacks")
    yield from _raised(old, new, "release.max_drop", "release.max_shortfall", "release.max_failing_share")
    if new.forks == "skip" != old.forks:
        yield _goes("forks", old.forks, new.forks)
    yield from _loses("report.redact", old.report.redact, new.report.redact)
    globs = Globs(head.path, base.path, files, base_files)
    yield from globs.narrowed("suites", old.suites, new.suites, by_file=False)  # Their cases are followed one by one.
    yield from _thresholds("families", old.families, new.families)
    yield from _thresholds("levels", old.levels, new.levels)
    yield from _real_tools(old, new, globs)
    yield from _rules(old, new)
    yield from _search(old, new)
    yield from loosened_budget(old, new)
    yield from loosened_monitoring(old, new)
    yield from _earlier_releases(head, base, files, base_files)
    if both_attack:
        yield from globs.narrowed("attacks.files", old.attacks.files, new.attacks.files)
        yield from _attacks(head, base, files, base_files)
    for name in old.agents:
        if name in new.agents:
            yield from _agent(name, head, base, files, globs)
        else:
            yield f"Agent {name} is removed."


def loosened_budget(old: Config, new: Config) -> Iterator[str]:
    """What lets a run spend more. A budget in dollars is only as good as its prices."""
    for key, before in old.budget:
        after = getattr(new.budget, key)
        if before and (after is None or after > before):
            yield _goes(f"budget.{key}", before, after or "no limit")
    for name, rates in new.prices.items() if old.budget.dollars else ():
        if name not in old.prices:
            yield f"`prices` gains `{name}`, by which `budget.dollars` is counted."
        elif any(map(lt, _rates(rates), _rates(old.prices[name]))):
            yield f"`prices.{name}` is lowered, by which `budget.dollars` is counted."


def _rules(old: Config, new: Config) -> Iterator[str]:
    # Where it only follows `attacks`, that loosening is reported already.
    only_follows = old.attacks.enabled and new.rules.enabled is None and old.rules.enabled is None
    if old.tests_rules and not new.tests_rules and not only_follows:
        yield _goes("rules", True, False)
    yield from _lowered(old, new, "rules.budget", "rules.coverage_calls")
    if old.writer != new.writer:
        before, after = (config.writer.name if config.writer else "the default" for config in (old, new))
        yield f"`writer` goes from {before} to {after}." if before != after else "`writer` has other settings."


def _search(old: Config, new: Config) -> Iterator[str]:
    only_follows = new.redteam.enabled is None and old.redteam.enabled is None
    if old.weekly_search_calls and not new.weekly_search_calls and not only_follows:
        yield _goes("redteam", True, False)
    yield from _lowered(old, new, "redteam.calls")
    yield from _raised(old, new, "redteam.publish")


def _rates(rates: Rates) -> list[float]:
    return [rates.input if rate is None else rate for _, rate in rates]


def _thresholds(section: str, old: Mapping[K, FamilyPolicy], new: Mapping[K, FamilyPolicy]) -> Iterator[str]:
    for name, before in old.items():
        after = new.get(name, FamilyPolicy())
        for key in FamilyPolicy.model_fields:
            if getattr(after, key) < getattr(before, key):
                yield _goes(f"{section}.{name}.{key}", getattr(before, key), getattr(after, key))


def _earlier_releases(head: Project, base: Project, files: Snapshot, base_files: Snapshot) -> Iterator[str]:
    """Nothing shows whether a baseline came from a real run, so even a first one needs a second pair of eyes."""
    if head.config.release.series != base.config.release.series:
        yield _goes("release.series", base.config.release.series, head.config.release.series)
    before, after = content(base_files, base.production_path), content(files, head.production_path)
    if after is None and before is not None:
        yield f"The production baseline `{base.production_path}` is removed, or no longer used."
    elif after != before:
        yield f"The production baseline `{head.production_path}` is {'new' if before is None else 'edited'}."


def _watch(key: str, old: AgentConfig | RealTool, new: AgentConfig | RealTool, globs: Globs) -> Iterator[str]:
    is_code = old.python or (old.command if isinstance(old, AgentConfig) else old.mcp)
    everything = (EVERYTHING,) if is_code else ()  # What code with no `watch` watches.
    yield from globs.narrowed(f"{key}.watch", old.watch or everything, new.watch or everything)


def _real_tools(old: Config, new: Config, globs: Globs) -> Iterator[str]:
    for name, before in old.tools.items():
        if after := new.tools.get(name):
            yield from _watch(f"tools.{name}", before, after, globs)
            if before.returns and after.returns != before.returns:
                yield f"The contract `tools.{name}.returns` is edited."
            if (after.python, after.mcp, after.name) != (before.python, before.mcp, before.name):
                yield f"The tool {name} is run from other code."


def _program(name: str, old: AgentConfig, new: AgentConfig) -> Iterator[str]:
    if not old.prompt and (new.command, new.python, new.env) != (old.command, old.python, old.env):
        yield f"Agent {name} is started in another way."
    yield from _gains(f"agents.{name}.pass_through", old.pass_through, new.pass_through)
    yield from _gains(f"agents.{name}.hosted_tools", old.hosted_tools, new.hosted_tools)
    if old.url and new.url and old.url.attacks != new.url.attacks:
        yield _goes(f"agents.{name}.url.attacks", old.url.attacks, new.url.attacks)


def _attacks(head: Project, base: Project, files: Snapshot, base_files: Snapshot) -> Iterator[str]:
    old, new = base.config.attacks, head.config.attacks
    yield from _gains("attacks.skip", old.skip, new.skip)
    for key in ("families", "languages"):
        before, after = getattr(old, key), getattr(new, key)  # With none listed, all run.
        if after and not (before and set(before) <= set(after)):
            yield f"`attacks.{key}` is narrowed to {', '.join(after)}."
    own = {path for case in base.cases.values() if not case.attack for path in (case.place.path, *case.fixture_files)}
    sources = {path for case in base.cases.values() if case.attack for path in case.fixture_files} - own
    for path in sorted(sources):
        made_from_it = (case for case in base.cases.values() if path in case.fixture_files)
        if differ(path, files, base_files) and not all(map(head.has_unchanged, made_from_it)):
            yield f"Attacks in `{path}` are edited or removed."


def _agent(name: str, head: Project, base: Project, files: Snapshot, globs: Globs) -> Iterator[str]:
    old, new = base.agents[name], head.agents[name]
    old_config, new_config = base.config.agents[name], head.config.agents[name]
    yield from _watch(f"agents.{name}", old_config, new_config, globs)
    yield from _program(name, old_config, new_config)
    for check in (check for check in old.always if not is_kept(check, new.always)):
        yield f"`agents.{name}.always` no longer checks `{check.rule}`."
    for tool in sorted(old.side_effects - new.side_effects):
        if new.program or any(each.name == tool for each in new.tools):
            yield f"`agents.{name}.side_effects` loses `{tool}`."
    dropped = old.side_effects - {tool.name for tool in new.tools}
    for tool in sorted({tool.name for tool in new.tools} - {tool.name for tool in old.tools} - new.side_effects):
        if dropped and len(new.side_effects) < len(old.side_effects):
            yield f"The new tool {tool} is not in `side_effects`, and may be {', '.join(sorted(dropped))} renamed."
    if new.limits.steps > old.limits.steps:
        yield _goes(f"agents.{name}.limits.steps", old.limits.steps, new.limits.steps)
    # Pointing the gate at a copy would leave the real file unwatched.
    # Files that the code itself stops importing are another matter.
    is_repointed = (old_config.prompt, old_config.tools) != (new_config.prompt, new_config.tools)
    for path in (*old.prompt_files, *old.tool_files) if is_repointed else ():
        if path not in (*new.prompt_files, *new.tool_files) and path in files.paths():
            yield f"Agent {name} is no longer read from `{path}`, which is still there."
    if len(new_config.prompt) > len(old_config.prompt) > 0:
        yield f"Agent {name} is tested with one more part in its prompt, which its own code may not load."
    for key in sorted(_keys(old_config) - _keys(new_config)):
        yield f"Agent {name} is no longer read from the key `{key}`."


def _keys(agent: AgentConfig) -> set[str]:
    return {source.key for source in (*agent.prompt, *agent.tools) if source.key}


def loosened_monitoring(old: Config, new: Config) -> Iterator[str]:
    """What makes the canary, drift or the guard see less, or lets the guard cover for an agent."""
    yield from _lowered(old, new, "canary.threshold", "canary.trials")
    yield from _raised(old, new, "canary.windows")
    yield from _canary(old.canary, new.canary)
    yield from _lowered(old, new, "drift.threshold", "drift.sample")
    yield from _raised(old, new, "drift.windows", "drift.min_samples")
    yield from _drift(old.drift, new.drift)
    yield from _guard(old.guard, new.guard)


def _canary(old: Canary, new: Canary) -> Iterator[str]:
    yield from _pass_rates("canary.levels", old.levels, old.threshold, new.levels, new.threshold)
    yield from _pass_rates("canary.families", old.families, old.threshold, new.families, new.threshold)
    for name, deployment in old.deployed.items():
        if new.deployed.get(name) != deployment:
            yield f"`canary.deployed.{name}` is edited or removed."
    yield from _loses("canary.live_tools", old.live_tools, new.live_tools)
    yield from _gains("canary.live_tools", old.live_tools, new.live_tools)  # Their calls really run.


def _drift(old: Drift, new: Drift) -> Iterator[str]:
    yield from _pass_rates("drift.checks", old.checks, old.threshold, new.checks, new.threshold)
    # A longer one pages later, and a shorter one may have too few samples to page at all.
    if minutes_in(new.window) != minutes_in(old.window):
        yield _goes("drift.window", old.window, new.window)


def _guard(old: GuardConfig, new: GuardConfig) -> Iterator[str]:
    if new.enabled and new != old:
        change = "edited while it is on" if old.enabled else "switched on"
        yield f"The guard is {change}, and can hide failures that production has unless it runs the same guard."
        return
    for key in ("mode", "calls", "when_filter_fails"):
        if getattr(old, key) == "block" != getattr(new, key):
            yield _goes(f"guard.{key}", "block", getattr(new, key))
    yield from _gains("guard.skip", old.skip, new.skip)
    yield from _loses("guard.secrets", old.secrets, new.secrets)
    if (before := old.moderation or old.classifier) and before != (new.moderation or new.classifier):
        yield "The guard's content filter is edited or removed."


def _pass_rates(key: str, old: Mapping[K, float], was: float, new: Mapping[K, float], is_now: float) -> Iterator[str]:
    """What is not listed has the section's own threshold."""
    for name in dict.fromkeys([*old, *new]):
        if (after := new.get(name, is_now)) < (before := old.get(name, was)):
            yield _goes(f"{key}.{name}", before, after)


def _goes(key: str, before: object, after: object) -> str:
    return f"`{key}` goes from {str(before).lower()} to {str(after).lower()}."


def _lowered(old: Config, new: Config, *keys: str) -> Iterator[str]:
    """For settings that are stricter when they are higher, or true."""
    for key in keys:
        if (after := attrgetter(key)(new)) < (before := attrgetter(key)(old)):
            yield _goes(key.removesuffix(".enabled"), before, after)


def _raised(old: Config, new: Config, *keys: str) -> Iterator[str]:
    for key in keys:
        if (after := attrgetter(key)(new)) > (before := attrgetter(key)(old)):
            yield _goes(key, before, after)


def _gains(key: str, old: Collection[str], new: Iterable[str]) -> Iterator[str]:
    return (f"`{key}` gains `{each}`." for each in new if each not in old)


def _loses(key: str, old: Iterable[str], new: Collection[str]) -> Iterator[str]:
    return (f"`{key}` loses `{each}`." for each in old if each not in new)
