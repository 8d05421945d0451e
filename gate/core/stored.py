"""Writes the gate's own files, and reads them back. Each function raises `UsageError`."""

import contextlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from gate.core.encoding import decode
from gate.core.errors import UsageError
from gate.core.run import Run

M = TypeVar("M", bound=BaseModel)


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
            draft = folder / f".{name}.draft"
            draft.unlink(missing_ok=True)  # A link that a PR left here must not be followed.
            draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
            _give_to_owner(draft)
            draft.replace(folder / name)
    except OSError as error:
        raise UsageError(f"Could not write to {folder}: {error.strerror}. Choose another folder.") from error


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
