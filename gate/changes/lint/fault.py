"""What a rule finds, and how to tell whether the base has it too."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

from gate.core.run import Lint


@dataclass(frozen=True)
class LintFault:
    lint: Lint
    what: Hashable  # The same after the fault has moved, or its surroundings were edited.
    within: Hashable  # Those surroundings, which tell a new fault from an old one just like it.


def brought(now: Iterable[LintFault], before: Iterable[LintFault]) -> list[LintFault]:
    """The faults that `before` does not account for. It is read only if there are any."""
    faults = list(now)
    spare = Counter((fault.what, fault.within) for fault in before) if faults else Counter()
    edited = [fault for fault in faults if not _take(spare, (fault.what, fault.within))]
    alike = Counter(what for what, _ in spare.elements())
    return [fault for fault in edited if not _take(alike, fault.what)]


def _take(spare: Counter[Any], key: Hashable) -> bool:
    spare[key] -= 1
    return spare[key] >= 0
