"""What Converse and Gemini have in common: each item is a list of parts, and a part's one key says what it is."""

from collections.abc import Callable, Sequence

from gate.core.json_values import Json, as_objects
from gate.model.formats.base import Screen


def screened_parts(
    parts: Sequence[Json], is_chosen: Callable[[Json], bool], screen: Screen, notice: str, *, is_data: bool
) -> tuple[list[Json], bool]:
    """Screens the chosen parts as one text. Gives all the parts, and whether those are blocked."""
    if not (chosen := list(filter(is_chosen, parts))):
        return list(parts), False
    content, is_blocked = screen(chosen, is_data)
    written = iter([{"text": notice} for _ in chosen] if is_blocked else as_objects(content))
    return [next(written) if is_chosen(part) else part for part in parts], is_blocked


def merged(items: Sequence[Json], key: str, belong_together: Callable[[Json, Json], bool]) -> list[Json]:
    """With the parts of such neighbours in one item."""
    history: list[Json] = []
    for item in items:
        if history and belong_together(history[-1], item):
            history[-1] = history[-1] | {key: [*history[-1][key], *item[key]]}
        else:
            history.append(item)
    return history
