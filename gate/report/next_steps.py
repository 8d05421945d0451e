"""What to copy for a blocking case: the command that reproduces it, and the entry that accepts it."""

import shlex
from datetime import timedelta

import yaml

from gate.core.run import CaseResult, Run

_ACCEPTED_FOR = timedelta(days=30)


def reproduce_command(run: Run, case: CaseResult) -> str:
    config = [] if run.config == Run.model_fields["config"].default else ["--config", run.config]
    return shlex.join(["gate", "run", *config, "--case", case.id])


def acceptance_entry(run: Run, case: CaseResult) -> str:
    """An item for the `accepted` list, indented as it is there."""
    entry = {
        "case": case.id,
        "reason": "Why this risk is acceptable",
        "owner": "Who answers for it",
        "expires": run.created.date() + _ACCEPTED_FOR,
    }
    text = yaml.safe_dump([entry], sort_keys=False, width=float("inf"))
    return "\n".join(f"  {line}" for line in text.splitlines())
