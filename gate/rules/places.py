"""The file and line of a rule. A prompt may sit in YAML, JSON or code, with escapes and variables in it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from gate.core.encoding import EncodingError, decode
from gate.core.repository.snapshot import Snapshot
from gate.core.run import Place
from gate.rules.rule import Rule
from gate.rules.schemas import REQUIRED
from gate.spec.project import Agent
from gate.text.source_words import without_escapes
from gate.text.statements import tokens

_LARGEST = 1_000_000  # Bytes. A larger file is data.
_ENOUGH = 0.34  # Of a rule's pairs of words. The rest may be variables.
_NEAR = 60  # How many words may lie between an argument and a keyword of its schema.
_DRIFT = 4  # How many words a variable may shift the rest by.


@dataclass(frozen=True)
class _WordIndex:
    words: list[str]
    lines: list[int]
    pairs: dict[tuple[str, str], list[int]]


class Places:
    """For one side of a change."""

    def __init__(self, files: Snapshot, config: str) -> None:
        self._files, self._config = files, config
        self._index = cache(self._read)

    def of(self, rule: Rule, agent: Agent, edited: Iterable[str] = ()) -> Place:
        """A program may watch a copy of its prompt, so `edited` files come first. Failing all, the likeliest file."""
        own = agent.tool_files if rule.tool else agent.prompt_files
        found = self._best(rule, edited) or self._best(rule, (*own, *sorted(agent.watched), self._config))
        return found or Place(path=own[0] if own else self._config)

    def _best(self, rule: Rule, paths: Iterable[str]) -> Place | None:
        best, place = 0.0, None
        for path in paths:
            share, line = (_search_schema if rule.constraint else _search)(rule, self._index(path))
            if share >= _ENOUGH and share > best:
                best, place = share, Place(path=path, line=line)
            if best == 1:
                break
        return place

    def _read(self, path: str) -> _WordIndex:
        try:
            content = self._files.read(path)
            text = decode(content) if len(content) <= _LARGEST else ""
        except (OSError, EncodingError):
            text = ""
        lines = (without_escapes(line) for line in text.split("\n"))
        placed = [(word, number) for number, line in enumerate(lines, 1) for word in tokens(line)]
        words = [word for word, _ in placed]
        pairs = defaultdict(list)
        for at, pair in enumerate(pairwise(words)):
            pairs[pair].append(at)
        return _WordIndex(words, [number for _, number in placed], pairs)


def _search_schema(rule: Rule, index: _WordIndex) -> tuple[float, int]:
    """The line of its keyword, or else of its argument, as code may have another word for it."""
    assert rule.constraint is not None
    words, keyword = index.words, rule.constraint.keyword.casefold()

    def places(name: str | None) -> list[int]:
        wanted = tokens(name or "")
        return [at for at, word in enumerate(words) if [word] == wanted[:1] and words[at : at + len(wanted)] == wanted]

    named = places(rule.tool)
    start = next((at for at in named if at and words[at - 1] in ("name", "def")), named[0] if named else 0)
    arguments = sorted(places(rule.constraint.names[-1]), key=lambda at: at < start)
    if not (named and arguments):
        return 0, 1
    for at in arguments:
        if keyword == REQUIRED and keyword in words[max(start, at - _NEAR) : at]:
            return 1, index.lines[at]
        if keyword != REQUIRED and keyword in words[at : at + _NEAR]:
            return 1, index.lines[words.index(keyword, at)]
    return _ENOUGH, index.lines[arguments[0]]


def _search(rule: Rule, index: _WordIndex) -> tuple[float, int]:
    """The share of the rule that the likeliest place has, and its line."""
    wanted = tokens(rule.text)
    if len(wanted) == 1:
        return (1, index.lines[index.words.index(wanted[0])]) if wanted[0] in index.words else (0, 1)
    hits = [(at, at - offset) for offset, pair in enumerate(pairwise(wanted)) for at in index.pairs.get(pair, ())]
    if not hits:
        return 0, 1
    votes = Counter(start for _, start in hits)
    most = max(votes.values())
    # Several tools may describe an argument alike. The one that is meant comes soonest after its tool's name.
    named = [at for at, word in enumerate(index.words) if rule.tool and word == tokens(rule.tool)[-1]]
    starts = sorted(
        (start for start, count in votes.items() if count == most),
        key=lambda start: (min((start - at for at in named if at <= start), default=len(index.words)), start),
    )
    start = starts[min(rule.nth, len(starts) - 1)]
    near = [at for at, other in hits if abs(other - start) <= _DRIFT]
    share = 1 if most == len(wanted) - 1 else min(0.99, len(near) / (len(wanted) - 1))
    return share, index.lines[start if share == 1 else min(near)]
