"""Runs every rule."""

from gate.changes.lint import arguments, examples, results, stale_names, unknown_names
from gate.changes.lint.fault import brought
from gate.changes.lint.written import Written
from gate.core.run import Lint
from gate.core.snapshot import Overlay, Snapshot
from gate.spec.project import Project


def lint(head: Project, files: Snapshot, base: Project | None = None, base_files: Snapshot | None = None) -> list[Lint]:
    """What blocks, then what warns, each in the order of the files. With a base, only what the change brings."""
    now = Written(head, files)
    before = Written(base, base_files or Overlay()) if base else None
    faults = [
        *brought(arguments.faults(now), arguments.faults(before) if before else ()),
        *brought(results.faults(now), results.faults(before) if before else ()),
        *brought(unknown_names.faults(now, base), unknown_names.faults(before, None) if before else ()),
        # Both prompts are searched for the same customers, or a new fixture would be blamed for an old example.
        *brought(examples.faults(now, now), examples.faults(before, now) if before else ()),
    ]
    found = [fault.lint for fault in faults]
    if base:
        found += stale_names.lints(now, base)
    return sorted(dict.fromkeys(found), key=lambda it: (not it.blocks, it.place.path, it.place.line))
