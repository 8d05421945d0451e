"""A candidate as a file: the production baseline, and the previous candidate. Each function raises `UsageError`."""

import json
from typing import Any

from pydantic import ValidationError

from gate.candidate import Candidate
from gate.encoding import decode
from gate.errors import UsageError
from gate.run import Run, Verdict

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
    try:
        document = json.loads(decode(data))
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{origin} is not JSON ({error}). {remedy}") from error
    keys = document if isinstance(document, dict) else {}
    if isinstance(version := keys.get("version"), int) and version > 1:
        raise UsageError(f"{origin} has format version {version}, which a later release wrote. Upgrade the gate.")
    try:
        if "verdict" in keys:
            return passed_candidate(Run.model_validate(document), origin)
        return Candidate.model_validate(document)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "top level"
        raise UsageError(f"{origin} is not a release candidate ({where}: {first['msg']}). {remedy}") from error


def candidate_text(candidate: Candidate) -> str:
    """JSON with a line for each case and agent, so that the diff of a promotion can be reviewed."""
    fields = (f'  "{key}": {_value(value)}' for key, value in candidate.model_dump(mode="json").items())
    return "{\n" + ",\n".join(fields) + "\n}\n"


def _value(value: Any) -> str:
    if isinstance(value, list) and value:
        return "[\n" + ",\n".join(f"    {_value(item)}" for item in value) + "\n  ]"
    return json.dumps(value, ensure_ascii=False)
