"""What the APIs that cache only marked text have in common."""

from gate.core.json_values import Json, as_objects, as_text, walk
from gate.core.patterns import lazy_re

# Bedrock refuses a mark for any other model.
_CLAUDE = lazy_re(r"anthropic\.claude-(?!v\d|instant|3-(haiku|sonnet|opus|5-sonnet))")
_NOVA = lazy_re(r"amazon\.nova")


def cached_on_bedrock(model: object) -> tuple[bool, bool]:
    """Whether the model takes a mark after its tools, and after its system prompt."""
    is_claude = bool(_CLAUDE.search(as_text(model)))
    return is_claude, is_claude or bool(_NOVA.search(as_text(model)))


def has_key(request: Json, key: str) -> bool:
    return any(route[-1:] == (key,) for route, _ in walk(request))


def own_and_planted(system: object, planted: str, block: Json) -> tuple[list[Json], list[Json]]:
    """As blocks like `block`, whose texts add up to what they were."""
    blocks = [block | {"text": system}] if isinstance(system, str) and system else as_objects(system)
    text = as_text(blocks[-1].get("text")) if blocks else ""
    if not planted or not text.endswith(planted):
        return blocks, []
    if not (own := text.removesuffix(planted).removesuffix("\n\n")).strip():
        return blocks[:-1], blocks[-1:]
    return [*blocks[:-1], blocks[-1] | {"text": own}], [blocks[-1] | {"text": text[len(own) :]}]
