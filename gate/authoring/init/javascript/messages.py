"""Finds the system messages that are built away from the call to the model: in a page, or behind an interface."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from gate.authoring.init.javascript.code import ScriptCode, is_tool_body, key_of
from gate.authoring.init.javascript.reading import ToolsRead, given_as, prompts_in, read_prompt, read_tools
from gate.authoring.init.search import is_for_a_model
from gate.core.patterns import lazy_re
from gate.spec.javascript.imports import SCRIPT_SUFFIXES
from gate.spec.javascript.reader import Expression

_HINT = lazy_re(r"""["'`](system|developer)["'`]|[sS]ystem(Message|Prompt|Instruction)|\b(system|instructions)\s*:""")


@dataclass(frozen=True, eq=False)
class BuiltPrompt:
    text: Expression
    builder: Expression  # The statement at the top of its file that holds it.
    tools: ToolsRead  # Those that its builder leads to.


def built_prompts(scripts: ScriptCode, known: Collection[Expression]) -> list[BuiltPrompt]:
    """The likeliest of each builder, and the likeliest first. `known` holds those whose calls are known."""
    sizes: dict[BuiltPrompt, int] = {}
    for text, written in _written(scripts, known):
        if not (source := read_prompt(scripts, text, "")):
            continue
        said = scripts.found.prompt(*source)
        if is_for_a_model(said, is_a_message=key_of(written.node.parent or written.node) != "instructions"):
            builder = next(it for it in scripts.top(text.path) if it.node.end_byte >= text.node.end_byte)
            sizes[BuiltPrompt(text, builder, read_tools(scripts, scripts.reach(builder, is_tool_body)))] = len(said)
    ranked = sorted(sizes, key=lambda it: (bool(it.tools.tools), sizes[it]), reverse=True)
    return [it for at, it in enumerate(ranked) if all(it.builder != other.builder for other in ranked[:at])]


def _written(scripts: ScriptCode, known: Collection[Expression]) -> Iterator[tuple[Expression, Expression]]:
    """Each text, with the place in a message that it fills."""
    for path, text in scripts.found.texts(*SCRIPT_SUFFIXES):
        for written in prompts_in(list(scripts.everything(scripts.found.whole(path)))) if _HINT.search(text) else ():
            if written not in known:
                yield from ((it, written) for it in given_as(scripts, written) or [written])
