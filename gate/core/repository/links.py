"""Follows symbolic links that need not be on disk. `links` has each one's text, by its path."""

import posixpath
from collections.abc import Collection, Mapping

_MOST_LINKS = 20


def through_links(files: Collection[str], links: Mapping[str, str]) -> frozenset[str]:
    """All paths, where a link to a folder stands for the files in that folder, so that globs see them."""
    paths = set(files)
    for link in links:
        folder = f"{_target(link, links)}/"
        paths |= {f"{link}/{path.removeprefix(folder)}" for path in files if path.startswith(folder)} or {link}
    return frozenset(paths)


def without_links(path: str, links: Mapping[str, str]) -> str:
    """Raises `PermissionError` if it leads out of the repository, and `FileNotFoundError` if it goes in a circle."""
    for _ in range(_MOST_LINKS):
        parts = path.split("/")
        steps = ("/".join(parts[:end]) for end in range(1, len(parts) + 1))
        link = next((step for step in steps if step in links), None)
        if link is None:
            return path
        path = posixpath.normpath(_target(link, links) + path.removeprefix(link))
        if path.split("/")[0] in ("", ".."):
            raise PermissionError(path)
    raise FileNotFoundError


def with_links_into(folders: Mapping[str, str], links: Mapping[str, str]) -> dict[str, str]:
    """The folders, and each link that leads into one, with that folder's value."""
    leading = {
        link: value
        for folder, value in folders.items()
        for link in links
        if f"{_target(link, links)}/".startswith(f"{folder}/")
    }
    return {**folders, **leading}


def _target(link: str, links: Mapping[str, str]) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(link), links[link]))
