"""An agent's `always` checks, which join the checks of each of its cases."""

from collections.abc import Iterator
from functools import cache
from typing import cast

from gate.checks.base import UNDELIVERED, Check
from gate.core.trace import Finding, Trace


def as_always(check: Check, made_by: str | None = None) -> Check:
    """The check, as one that says nothing of what a case is about. With `made_by`, it sees only that agent's calls."""
    return _always(type(check), made_by).model_construct(check.model_fields_set, **dict(check))


@cache
def _always(kind: type[Check], made_by: str | None) -> type[Check]:
    def findings(self: Check, trace: Trace) -> Iterator[Finding]:
        # A secret that this trial never saw was kept all the same.
        return (finding for finding in kind.findings(self, trace) if finding.type != UNDELIVERED)

    traits = dict.fromkeys(("expects_attack", "implies_payload", "shows_task_done"), False)
    own = {"__module__": __name__, "findings": findings, "is_always": True, "made_by": made_by}
    return cast(type[Check], type(kind.__name__, (kind,), traits | own))
