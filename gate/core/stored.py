"""Writes the gate's own files, and reads them back. Each function raises `UsageError`."""

import contextlib
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from gate.core.encoding import decode
from gate.core.errors import UsageError
from gate.core.run import Run, Verdict

M = TypeVar("M", bound=BaseModel)
_RECORD = "run.json"
_RENDERED = ("comment.md", "junit.xml", "report.html", "results.sarif")
_WITHDRAWN = {"verdict": Verdict.INCONCLUSIVE, "reason": "a later run was started in this folder, and has not finished"}


def stored_document(data: bytes, origin: str, remedy: str) -> object:
    try:
        document = json.loads(decode(data))
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{origin} is not JSON ({error}). {remedy}") from error
    version = document.get("version") if isinstance(document, dict) else None
    if isinstance(version, int) and version > 1:
        raise UsageError(f"{origin} has format version {version}, which a later release wrote. Upgrade the gate.")
    return document


def stored_record(model: type[M], document: object, refusal: str, remedy: str) -> M:
    """`refusal` says what the document is not: "main.json is not a run"."""
    try:
        return model.model_validate(document)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "top level"
        raise UsageError(f"{refusal} ({where}: {first['msg']}). {remedy}") from error


def parse_run(data: bytes, origin: str) -> Run:
    document = stored_document(data, origin, "Give the run.json of an earlier run.")
    return stored_record(Run, document, f"{origin} is not a run", "Give the run.json of one.")


def run_file(path: Path) -> Path:
    """The file itself, or the run.json of a folder."""
    return path / "run.json" if path.is_dir() else path


def read_run(path: Path) -> Run:
    try:
        return parse_run(path.read_bytes(), str(path))
    except OSError as error:
        raise UsageError(f"Could not read {path}: {error.strerror}. `gate run` writes a run.json.") from error


def write_files(folder: Path, files: Mapping[str, str | bytes]) -> None:
    """Replaces each file whole. What it creates gets the owner of the folder around it, even when run as root."""
    try:
        if not folder.exists():
            _make_folder(folder)
        for name, content in files.items():
            _replace(folder / name, content.encode(errors="replace") if isinstance(content, str) else content)
    except OSError as error:
        raise _unwritable(folder, error) from error


def remove_files(folder: Path, names: Iterable[str], *, keep: Path | None = None) -> None:
    """Also their drafts, which a killed process can leave. One that cannot be removed spares no other."""
    errors = []
    for file in (each for name in names for each in (folder / name, _draft_of(folder / name))):
        try:
            if file != keep and os.path.lexists(file):
                file.unlink(missing_ok=True)
        except OSError as error:
            errors.append(error)
    if errors:
        raise _unwritable(folder, errors[0]) from errors[0]


def clear_reports(folder: Path, baseline: Path | None = None) -> None:
    """Removes the last run's verdict, so that it cannot be taken for that of a run that dies.

    Its run.json stays, without a pass, if it is the `baseline` or has trials to resume or merge.
    """
    file = folder / _RECORD
    record = _record_in(file)
    is_baseline = baseline is not None and os.path.realpath(run_file(baseline)) == os.path.realpath(file)
    is_needed = bool(record) and (is_baseline or bool(record.get("partial")))
    remove_files(folder, (_RECORD, *_RENDERED), keep=file if is_needed else None)
    if is_needed and record["verdict"] in (Verdict.PASS, Verdict.SKIPPED):
        try:
            write_files(folder, {_RECORD: json.dumps(record | _WITHDRAWN) + "\n"})
        except UsageError:
            with contextlib.suppress(OSError):  # A full disk still allows this.
                file.replace(folder / "earlier-run.json")
            raise


def _record_in(file: Path) -> dict[str, Any]:
    """As it was written, which may have been by another release. Empty if it is no run."""
    with contextlib.suppress(OSError, ValueError, RecursionError):
        if file.is_file() and isinstance(record := json.loads(file.read_bytes()), dict) and "verdict" in record:
            return record
    return {}


def _unwritable(folder: Path, error: OSError) -> UsageError:
    return UsageError(f"Could not write to {folder}: {error.strerror}. Choose another folder.")


def _draft_of(file: Path) -> Path:
    return file.with_name(f".{file.name}.draft")


def _replace(file: Path, content: bytes) -> None:
    draft = _draft_of(file)
    draft.unlink(missing_ok=True)  # A link that a PR left here must not be followed.
    try:
        draft.write_bytes(content)
        _give_to_owner(draft)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def _make_folder(folder: Path) -> None:
    if not folder.parent.exists():
        _make_folder(folder.parent)
    folder.mkdir(exist_ok=True)
    _give_to_owner(folder)


def _give_to_owner(path: Path) -> None:
    if hasattr(os, "chown"):
        around = path.parent.stat()
        with contextlib.suppress(PermissionError):
            os.chown(path, around.st_uid, around.st_gid)
