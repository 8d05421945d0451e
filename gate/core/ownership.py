"""Leaves nothing to root in another user's folders."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_ROOT = 0


@contextmanager
def handing_back(folders: Iterable[Path]) -> Iterator[None]:
    """Gives what root creates in each folder during the block to that folder's owner.

    The container runs as root, and the runner's own user has to be able to clean up after it.
    """
    is_root = hasattr(os, "geteuid") and os.geteuid() == _ROOT
    owners = {folder: folder.stat() for folder in folders if is_root and folder.is_dir()}
    earlier = {folder: set(_roots_in(folder)) for folder, owner in owners.items() if owner.st_uid != _ROOT}
    try:
        yield
    finally:
        for folder, known in earlier.items():
            for path in set(_roots_in(folder)) - known:
                with suppress(OSError):
                    os.lchown(path, owners[folder].st_uid, owners[folder].st_gid)


def _roots_in(folder: Path) -> Iterator[Path]:
    """No link is followed, since it may lead anywhere."""
    for parent, folders, files in os.walk(folder):
        for path in (Path(parent, name) for name in folders + files):
            with suppress(OSError):
                if path.lstat().st_uid == _ROOT:
                    yield path
