"""An agent's whole prompt: each source is read, and filled in the way that suits it."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from gate.core.errors import quoted
from gate.core.json_values import Route
from gate.core.run import Place
from gate.spec.config import AgentConfig, Source
from gate.spec.javascript.imports import SCRIPT_SUFFIXES
from gate.spec.prompts import jinja
from gate.spec.prompts.origins import passage_of
from gate.spec.prompts.passage import Passage, Variables
from gate.spec.prompts.placeholders import fill, fill_format, has_only_placeholders, is_format
from gate.spec.readers.files import Files
from gate.spec.readers.node import Node

_OTHER_TEMPLATES = (".hbs", ".handlebars", ".mustache", ".liquid", ".ejs", ".erb", ".gotmpl")


@dataclass(frozen=True)
class Prompt:
    text: str
    starts: tuple[Place, ...]  # Where each source begins, and then each other file that went into it.
    unread: frozenset[str]  # The files that would go into it, with other variables.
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
        parts = [part for source, at in sources if (part := _passage(files, source, variables, at))]
        # Editors differ on a file's last newline, which must not make it another prompt.
        texts = (part.text.lstrip("\n").rstrip() for part in parts)
        known[node.route] = Prompt(
            text="\n\n".join(filter(None, texts)),
            starts=(*(part.place for part in parts), *(Place(path=path) for part in parts for path in part.read)),
            unread=frozenset(path for part in parts for path in part.unread),
            unfilled=tuple(dict.fromkeys(each for part in parts for each in part.unfilled)),
        )
    return known[node.route]


def _passage(files: Files, source: Source, variables: Variables, at: Node) -> Passage | None:
    if (path := files.locate(source.file, at)) is None:
        return None
    passage = passage_of(files, path, source, variables, at)
    filled = passage and _filled(files, passage, source, {**passage.defaults, **variables}, at)
    return filled or Passage("", Place(path=path))


def _filled(files: Files, passage: Passage, source: Source, variables: Variables, at: Node) -> Passage | None:
    text, path = passage.text, passage.place.path
    template = source.template or passage.template
    if template == "plain":
        return replace(fill(passage, variables, files.mistakes, strict=False), unfilled=())
    if template is None and path.lower().endswith(_OTHER_TEMPLATES):
        filled = fill(passage, variables, files.mistakes, strict=True)
        if not has_only_placeholders(text) or "<%" in text:
            remedy = "Run the agent with `command`, so that your own code renders it."
            at.report(f"{quoted(path)} has template logic that the gate cannot render", remedy)
        return filled
    is_jinja = jinja.has_suffix(path)
    needs_jinja = not has_only_placeholders(text) if is_jinja else jinja.has_logic(text, variables)
    if template == "jinja" or (template is None and needs_jinja):
        return jinja.render(files, passage, variables, at)
    if template == "format" or (template is None and is_format(text, variables)):
        return fill_format(passage, variables, files.mistakes)
    # In a script, `variables` are arguments, and say nothing of the braces in its text.
    strict = is_jinja or (bool(variables) and not path.lower().endswith(SCRIPT_SUFFIXES))
    return fill(passage, variables, files.mistakes, strict=strict)
