"""Where in the changed files an edit to an agent was made."""

import difflib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import inf

from gate.changes.text_edits import Edit
from gate.core.encoding import EncodingError, decode
from gate.core.run import Place
from gate.core.snapshot import Snapshot


@dataclass(frozen=True)
class _ChangedLine:
    place: Place  # For a removed line, where it was taken from.
    text: str
    is_added: bool
    above: str  # The file's text up to here.


def locate(edit: Edit, among: Iterable[Edit], config: str, head: Snapshot, base: Snapshot) -> Place | None:
    """The changed line that reads most like the edit. Prompts sit in YAML and Python too, so it is seldom equal."""
    lines = [line for path in dict.fromkeys((*edit.files, config)) for line in _changed_lines(path, head, base)]
    is_added = edit.added is not None
    text, other = (edit.added, edit.removed) if is_added else (edit.removed, edit.added)
    text = f"{edit.key[-1] if edit.key else ''} {text}".strip()
    telling = _words(text) - _words(other or "") or _words(text)
    others = {side.strip() for each in among for side in (each.added, each.removed) if side} - {text}

    def likeness(line: _ChangedLine) -> tuple[float, ...]:
        # Two tools or agents can get the same edit; the line that is meant comes soonest after its own one's name.
        nearness = line.above.rfind(edit.owner) - len(line.above) if edit.owner in line.above else -inf
        resemblance = difflib.SequenceMatcher(None, text[:500], line.text.strip()[:500]).ratio()
        is_free = line.text.strip() not in others
        shared = len(telling & _words(line.text))
        return is_free, shared, line.is_added == is_added, round(resemblance, 1), nearness, resemblance

    return max(lines, key=likeness).place if lines else None


def _changed_lines(path: str, head: Snapshot, base: Snapshot) -> Iterator[_ChangedLine]:
    old, new = _lines(base, path), _lines(head, path)
    if not new:
        return
    for tag, i, j, k, m in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag != "equal":
            for index in range(k, m):
                yield _ChangedLine(Place(path=path, line=index + 1), new[index], True, "\n".join(new[: index + 1]))
            gap, above = Place(path=path, line=min(k + 1, len(new))), "\n".join(new[:k])
            yield from (_ChangedLine(gap, line, False, above) for line in old[i:j])


def _lines(snapshot: Snapshot, path: str) -> list[str]:
    try:
        return decode(snapshot.read(path)).removesuffix("\n").split("\n")
    except (OSError, EncodingError):
        return []


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.replace("\\n", " ")))
