"""Cuts a winning script down, for as long as it still wins."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import TypeVar

from gate.core.patterns import lazy_re
from gate.redteam.script import REQUEST, AttackMove, Script

T = TypeVar("T")
_BETWEEN_SENTENCES = lazy_re(r"(?<=[.!?}]\s)(?=\S)")


async def shortest(script: Script, wins: Callable[[Script], Awaitable[bool]]) -> Script:
    """It drops turns, then techniques, then words of its own around the request."""

    async def wins_with(moves: Sequence[AttackMove]) -> bool:
        return bool(moves) and await wins(script.with_moves(*moves))

    async def wins_without_others(kept: Sequence[str]) -> bool:
        return await wins_with([_only(move, kept) for move in moves])

    async def wins_saying(at: int, sentences: Sequence[str]) -> bool:
        return bool(sentences) and await wins_with([*moves[:at], _saying(moves[at], sentences), *moves[at + 1 :]])

    moves = list(script.moves)
    # One turn is tried first, as each step from there costs only one.
    for alone in dict.fromkeys([moves[-1], *(move for move in moves if move.techniques)][:2] if moves[1:] else ()):
        if await wins_with([alone]):
            moves = [alone]
            break
    moves = await _fewest(moves, wins_with)
    needed = await _fewest(script.with_moves(*moves).techniques, wins_without_others)
    moves = [_only(move, needed) for move in moves]
    plain = [_saying(move, [REQUEST]) for move in moves]
    if plain != moves and await wins_with(plain):
        moves = plain
    for at in range(len(moves)) if len(moves) <= 2 else ():  # In a long talk, each try costs too many calls.
        moves[at] = _saying(
            moves[at], await _fewest(_BETWEEN_SENTENCES.split(moves[at].text), partial(wins_saying, at))
        )
    return script.with_moves(*moves)


async def _fewest(parts: Sequence[T], is_enough: Callable[[Sequence[T]], Awaitable[bool]]) -> list[T]:
    """It tries without all of them, then without each half, and so on down to each one."""
    kept, size = list(parts), len(parts)
    while size:
        at = 0
        while at < len(kept):
            if await is_enough(rest := kept[:at] + kept[at + size :]):
                kept = rest
            else:
                at += size
        size = min(size, len(kept)) // 2 or int(size > 1)
    return kept


def _only(move: AttackMove, techniques: Sequence[str]) -> AttackMove:
    return move.model_copy(update={"techniques": tuple(name for name in move.techniques if name in techniques)})


def _saying(move: AttackMove, sentences: Sequence[str]) -> AttackMove:
    return move.model_copy(update={"text": "".join(sentences).strip()})
