"""Runs every rule, and leaves out the faults that the base has too."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any

from gate.changes.lint.arguments import argument_faults
from gate.changes.lint.examples import example_faults
from gate.changes.lint.names import stale_names, unknown_name_faults
from gate.changes.lint.results import result_faults
from gate.changes.lint.templates import template_faults
from gate.changes.lint.written import LintFault, WrittenProject
from gate.core.repository.snapshot import Overlay, Snapshot
from gate.core.run import Lint
from gate.spec.project import Project


def lint(
    head: Project,
    files: Snapshot,
    base: Project | None = None,
    base_files: Snapshot | None = None,
    renamed_base: Project | None = None,
) -> list[Lint]:
    """What blocks, then what warns, each in the order of the files. With a base, only what the change brings."""
    now = WrittenProject(head, files)
    before = WrittenProject(renamed_base or base, base_files or Overlay()) if base else None
    faults = [
        *_new_faults(argument_faults(now), argument_faults(before) if before else ()),
        *_new_faults(result_faults(now), result_faults(before) if before else ()),
        *_new_faults(unknown_name_faults(now, base), unknown_name_faults(before, None) if before else ()),
        *_new_faults(template_faults(now), template_faults(before) if before else ()),
        # Both prompts are searched for the same customers, or a new fixture would be blamed for an old example.
        *_new_faults(example_faults(now, now), example_faults(before, now) if before else ()),
    ]
    found = [fault.lint for fault in faults]
    if base:
        found += stale_names(now, base)
    return sorted(dict.fromkeys(found), key=lambda it: (not it.blocks, it.place.path, it.place.line))


def _new_faults(now: Iterable[LintFault], before: Iterable[LintFault]) -> list[LintFault]:
    """The faults that `before` does not account for. It is read only if there are any."""
    faults = list(now)
    spare = Counter((fault.what, fault.within) for fault in before) if faults else Counter()
    edited = [fault for fault in faults if not _take(spare, (fault.what, fault.within))]
    alike = Counter(what for what, _ in spare.elements())
    return [fault for fault in edited if not _take(alike, fault.what)]


def _take(spare: Counter[Any], key: Hashable) -> bool:
    spare[key] -= 1
    return spare[key] >= 0
