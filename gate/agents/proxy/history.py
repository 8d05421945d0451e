"""Puts a case's `history` into a program's requests, so that the program need not be able to take one."""

from collections.abc import Sequence

from gate.core.json_values import Json
from gate.model.formats.base import Format


def first_turn_at(api: Format, items: Sequence[Json], turns: Sequence[str]) -> int | None:
    """Where a request has the earliest of the user's turns that it holds, as it is or inside the program's own words.

    A program's examples come before that, and may have the same words.
    """
    texts = {at: api.text(items[at]) for at in _user_places(api, items)}
    for number, turn in enumerate(each.strip() for each in turns):
        places = [at for at, text in texts.items() if text.strip() == turn]
        if places := places or [at for at, text in texts.items() if turn in text]:
            return places[-min(len(places), sum(turn in later for later in turns[number:]))]
    return None


def first_message_at(api: Format, items: Sequence[Json]) -> int | None:
    """For a program that rewords or masks what the user said."""
    return next(iter(_user_places(api, items)), None)


def _user_places(api: Format, items: Sequence[Json]) -> list[int]:
    return [at for at, item in enumerate(items) if item.get("role") == "user" and not api.results(item)]
