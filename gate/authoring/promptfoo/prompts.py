"""Divides promptfoo's first prompt, which is a whole request, into an agent's prompt and what each case says.

The agent's prompt stays where it is, so that an edit to it is tested. A variable in it that differs between tests
points to the user's message, which then holds its value.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from gate.authoring.promptfoo.reading import FILE, PromptfooFiles
from gate.core.errors import Problem, quoted
from gate.spec.promptfoo.variables import PLACEHOLDER, as_text, filled, labelled, message_of, names_in
from gate.spec.readers.node import Node

Variables = Mapping[str, Any]


@dataclass(frozen=True)
class ImportedPrompt:
    source: str | None = None  # None when all of it is the user's message.
    template: str = ""
    messages: tuple[tuple[str, str], ...] = ()  # The role and the template of each that follows it.
    fixed: Variables = field(default_factory=dict)
    varying: tuple[str, ...] = ()

    @property
    def variables(self) -> dict[str, Any]:
        return {**self.fixed, **{name: f"(the {name} in the user's message)" for name in self.varying}}

    def fitted(self, tests: Sequence[Variables], defaults: Variables) -> "ImportedPrompt":
        """Once it is known which variables every test gives the same value."""
        used = names_in(self.template)
        names = [name for name in dict.fromkeys(name for test in (defaults, *tests) for name in test) if name in used]
        first = tests[0] if tests else defaults
        fixed = [name for name in names if name in first and all(test.get(name) == first[name] for test in tests)]
        if tests and not self.messages and fixed == names:  # Something has to be the user's message.
            fixed = [name for name in fixed[:-1] if name in defaults]
        varying = tuple(name for name in names if name not in fixed)
        return replace(self, fixed={name: first[name] for name in fixed}, varying=varying)

    def conversation(self, variables: Variables) -> tuple[list[dict[str, str]], str]:
        """A test's history and its input. Raises `Problem`."""
        plain = PLACEHOLDER.sub(lambda it: it[0] if it["parts"] or it["filter"] else "", self.template)
        if name := min(names_in(plain).intersection(self.varying), default=None):
            raise Problem(f"the prompt has template logic on {quoted(name)}, which differs between tests", "")
        own = {name: as_text(variables.get(name)) for name in self.varying}
        said = [{"role": role, "content": filled(text, variables)} for role, text in self.messages]
        if not said:
            return [], message_of(own)
        last = said.pop()["content"]
        return said, "\n\n".join(filter(None, [labelled({key: it for key, it in own.items() if it != last}), last]))


def read_first_prompt(files: PromptfooFiles) -> ImportedPrompt | None:
    prompts = files.root["prompts"]
    listed = prompts.each()
    if prompts.names() and not {"id", "raw"}.intersection(prompts.names()):  # Each file with its label.
        listed = [replace(prompts[name], value=name) for name in prompts.names()]
    for index, at in enumerate(listed):
        with files.trying("prompt", at):
            prompt = _prompt(files, at)
            for other in listed[index + 1 :]:
                files.leave_out("prompt", other, "an agent has one prompt, so only the first is used")
            return prompt
    return None


def _prompt(files: PromptfooFiles, at: Node) -> ImportedPrompt:
    node = next((at[key] for key in ("raw", "id") if key in at.names()), at)
    if at["config"].value:
        files.leave_out("setting", at["config"], "a prompt's own `config` has no place in `model`")
    if isinstance(node.value, str) and _is_path(node.value):
        first, *others = files.paths(node.value)
        for other in others:
            files.leave_out("prompt", node, f"an agent has one prompt, so {quoted(other)} is not used")
        node = files.value(first)
        is_divided = first.endswith(".txt") and "---" in map(str.strip, node.value.split("\n"))
        if is_divided or first.endswith((".csv", ".jsonl")):
            raise Problem(f"{quoted(first)} holds several prompts; give the agent's one a file of its own", "")
    if isinstance(node.value, list):
        return _chat(files, node)
    if not isinstance(node.value, str):
        raise Problem("this is neither text nor a list of messages", "")
    if re.match(r'\s*(\[\s*\{\s*"|- role:)', node.value):
        raise Problem("these messages are written inside a text; move them to a JSON or YAML file", "")
    if PLACEHOLDER.fullmatch(node.value.strip()):
        return ImportedPrompt(messages=(("user", node.value.strip()),))
    return ImportedPrompt(files.source(node), node.value)


def _is_path(text: str) -> bool:
    return text.startswith((FILE, "exec:")) or bool(re.fullmatch(r"[^\s{]+(\.\w{1,5}(:[\w.]+)?|://\S+)", text))


def _chat(files: PromptfooFiles, node: Node) -> ImportedPrompt:
    messages = [(it["role"].value, files.resolved(it["content"])) for it in node.each()]
    if not all(isinstance(content.value, str) for _, content in messages):
        raise Problem("a message of this prompt is not plain text", "")
    system = messages.pop(0)[1] if messages and messages[0][0] in ("system", "developer") else None
    if any(role not in ("user", "assistant") for role, _ in messages) or (messages and messages[-1][0] != "user"):
        raise Problem("after its system message, this prompt is not a conversation that ends with the user", "")
    said = tuple((role, content.value) for role, content in messages)
    if system is None and len(said) == 1 and not PLACEHOLDER.fullmatch(said[0][1].strip()):
        return ImportedPrompt(files.source(messages[0][1]), said[0][1])
    for _, content in messages:
        if not PLACEHOLDER.fullmatch(content.value.strip()):
            files.leave_out(
                "prompt", content, "this message is copied into the cases, so later edits to it are not tested"
            )
    return ImportedPrompt(files.source(system), system.value, said) if system else ImportedPrompt(messages=said)
