"""An agent's whole prompt: each source is read, and filled in the way that suits it."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from gate.core.errors import quoted
from gate.core.json_values import Route
from gate.core.run import Place
from gate.spec.config import AgentConfig, Source
from gate.spec.javascript.imports import SCRIPT_SUFFIXES
from gate.spec.prompts import jinja
from gate.spec.prompts.origins import part_of
from gate.spec.prompts.part import PromptPart, Variables
from gate.spec.prompts.placeholders import fill, fill_format, has_only_placeholders, is_format, template_syntax
from gate.spec.readers.files import Files
from gate.spec.readers.node import Node

_OTHER_TEMPLATES = (".hbs", ".handlebars", ".mustache", ".liquid", ".ejs", ".erb", ".gotmpl")


@dataclass(frozen=True)
class Prompt:
    text: str
    starts: tuple[Place, ...]  # Where each source begins, and then each other file that went into it.
    watched: frozenset[str]  # The files with text that other variables would bring in.
    unfilled: tuple[str, ...]  # Template syntax that reaches the model.

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(place.path for place in self.starts))


_read: WeakKeyDictionary[Files, dict[Route, Prompt]] = WeakKeyDictionary()


def read_prompt(files: Files, config: AgentConfig, node: Node) -> Prompt:
    """`node` is the agent's entry. Mistakes are reported once, however often it is asked for."""
    known = _read.setdefault(files, {})
    if node.route not in known:
        # As they were written, since a template tells `false` from "false".
        variables = node["variables"].value or {}
        sources = zip(config.prompt, node["prompt"].each(), strict=True)
        parts = [part for source, at in sources if (part := _part(files, source, variables, at))]
        # Editors differ on a file's last newline, which must not make it another prompt.
        texts = (part.text.lstrip("\n").rstrip() for part in parts)
        known[node.route] = Prompt(
            text="\n\n".join(filter(None, texts)),
            starts=(*(part.place for part in parts), *(Place(path=path) for part in parts for path in part.read)),
            watched=frozenset(path for part in parts for path in part.watched),
            unfilled=tuple(dict.fromkeys(each for part in parts for each in part.unfilled)),
        )
    return known[node.route]


def _part(files: Files, source: Source, variables: Variables, at: Node) -> PromptPart | None:
    if (path := files.locate(source.file, at)) is None:
        return None
    part = part_of(files, path, source, variables, at)
    filled = part and _filled(files, part, source, {**part.defaults, **variables}, at)
    return filled or PromptPart("", Place(path=path))


def _filled(files: Files, part: PromptPart, source: Source, variables: Variables, at: Node) -> PromptPart | None:
    text, path = part.text, part.place.path
    template = source.template or part.template
    if template == "plain":
        return replace(fill(part, variables, files.mistakes, strict=False), unfilled=())
    if template is None and path.lower().endswith(_OTHER_TEMPLATES):
        filled = fill(part, variables, files.mistakes, strict=True)
        if not has_only_placeholders(text) or "<%" in text:
            remedy = "Run the agent with `command`, so that your own code renders it."
            at.report(f"{quoted(path)} has template logic that the gate cannot render", remedy)
        return filled
    is_jinja = jinja.has_suffix(path)
    needs_jinja = not has_only_placeholders(text) if is_jinja else jinja.has_logic(text, variables)
    if template == "jinja" or (template is None and needs_jinja):
        rendered = jinja.render(files, part, variables, at)
        # Jinja's own syntax is left only on purpose, by a raw block.
        others = (it for it in template_syntax(rendered.text if rendered else "") if not it.startswith(("{{", "{%")))
        return rendered and replace(rendered, unfilled=tuple(others))
    if template == "format" or (template is None and is_format(text, variables)):
        return fill_format(part, variables, files.mistakes)
    # In a script, `variables` are arguments, and say nothing of the braces in its text.
    strict = is_jinja or (bool(variables) and not path.lower().endswith(SCRIPT_SUFFIXES))
    return fill(part, variables, files.mistakes, strict=strict)
