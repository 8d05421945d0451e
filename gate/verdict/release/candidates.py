"""A candidate as a file: the production baseline, and the previous candidate. Each function raises `UsageError`."""

import json
from typing import Any

from gate.core.candidate import Candidate
from gate.core.errors import UsageError
from gate.core.run import Run, Verdict
from gate.core.stored import stored_document, stored_record

CANDIDATE_FILE = "candidate.json"


def passed_candidate(run: Run, origin: str) -> Candidate:
    """Only a release that passed sets the bar, or a failed one would pass by being run twice."""
    if run.release is None:
        raise UsageError(f"{origin} has no release in it. Give the run.json of a `gate release` that passed.")
    if run.verdict is not Verdict.PASS:
        raise UsageError(f"{origin} is a release that did not pass ({run.verdict}). Give the last one that did.")
    return run.release.candidate


def read_candidate(data: bytes, origin: str) -> Candidate:
    """From a candidate's own file, or from the run.json of a release that passed."""
    remedy = "Restore it, or use the file of another release that passed."
    document, refusal = stored_document(data, origin, remedy), f"{origin} is not a release candidate"
    if isinstance(document, dict) and "verdict" in document:
        return passed_candidate(stored_record(Run, document, refusal, remedy), origin)
    return stored_record(Candidate, document, refusal, remedy)


def candidate_text(candidate: Candidate) -> str:
    """JSON with a line for each case and agent, so that the diff of a promotion can be reviewed."""
    fields = (f'  "{key}": {_value(value)}' for key, value in candidate.model_dump(mode="json").items())
    return "{\n" + ",\n".join(fields) + "\n}\n"


def _value(value: Any) -> str:
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(f"    {_value(item)}" for item in value) + "\n  ]"
    return json.dumps(value, ensure_ascii=False)
