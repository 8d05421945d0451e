"""The edits to gate.yml that make the canary, drift or the guard see less, or let the guard cover for an agent."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

from gate.guard.settings import GuardConfig
from gate.spec.config import Config
from gate.spec.monitoring import Canary, Drift, minutes_in

K = TypeVar("K", bound=str)


def goes(key: str, before: object, after: object) -> str:
    return f"`{key}` goes from {str(before).lower()} to {str(after).lower()}."


def loosened_watch(old: Config, new: Config) -> Iterator[str]:
    yield from _canary(old.canary, new.canary)
    yield from _drift(old.drift, new.drift)
    yield from _guard(old.guard, new.guard)


def _canary(old: Canary, new: Canary) -> Iterator[str]:
    yield from _moved("canary", old, new, down=("threshold", "trials"), up=("windows",))
    yield from _floors("canary.levels", old.levels, old.threshold, new.levels, new.threshold)
    yield from _floors("canary.families", old.families, old.threshold, new.families, new.threshold)
    for name, deployment in old.deployed.items():
        if new.deployed.get(name) != deployment:
            yield f"`canary.deployed.{name}` is edited or removed."
    yield from (f"`canary.live_tools` loses `{tool}`." for tool in old.live_tools if tool not in new.live_tools)
    # Its calls really run.
    yield from (f"`canary.live_tools` gains `{tool}`." for tool in new.live_tools if tool not in old.live_tools)


def _drift(old: Drift, new: Drift) -> Iterator[str]:
    yield from _moved("drift", old, new, down=("threshold", "sample"), up=("windows", "min_samples"))
    yield from _floors("drift.checks", old.checks, old.threshold, new.checks, new.threshold)
    # A longer one pages later, and a shorter one may have too few samples to page at all.
    if minutes_in(new.window) != minutes_in(old.window):
        yield goes("drift.window", old.window, new.window)


def _guard(old: GuardConfig, new: GuardConfig) -> Iterator[str]:
    if new.enabled and new != old:
        change = "edited while it is on" if old.enabled else "switched on"
        yield f"The guard is {change}, and can hide failures that production has unless it runs the same guard."
        return
    for key in ("mode", "when_filter_fails"):
        if getattr(old, key) == "block" != getattr(new, key):
            yield goes(f"guard.{key}", "block", getattr(new, key))
    yield from (f"`guard.skip` gains `{name}`." for name in new.skip if name not in old.skip)
    yield from (f"`guard.secrets` loses `{name}`." for name in old.secrets if name not in new.secrets)
    if (before := old.moderation or old.classifier) and before != (new.moderation or new.classifier):
        yield "The guard's content filter is edited or removed."


def _moved(section: str, old: object, new: object, *, down: tuple[str, ...], up: tuple[str, ...]) -> Iterator[str]:
    for key in (*down, *up):
        before, after = getattr(old, key), getattr(new, key)
        if after < before if key in down else after > before:
            yield goes(f"{section}.{key}", before, after)


def _floors(key: str, old: Mapping[K, float], was: float, new: Mapping[K, float], is_now: float) -> Iterator[str]:
    """What is not listed has the section's own threshold."""
    for name in dict.fromkeys([*old, *new]):
        if (after := new.get(name, is_now)) < (before := old.get(name, was)):
            yield goes(f"{key}.{name}", before, after)
