"""Imports a promptfoo configuration. None of its JavaScript or Python is run."""

import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

from gate.authoring.promptfoo.prompts import ImportedPrompt, read_first_prompt
from gate.authoring.promptfoo.providers import ImportedProvider, read_provider
from gate.authoring.promptfoo.reading import FILE, NotCarried, PromptfooFiles
from gate.core.errors import Problem, quoted
from gate.spec import bounds
from gate.spec.promptfoo.assertions import Checks, as_checks
from gate.spec.promptfoo.sheets import check_needs_all
from gate.spec.promptfoo.variables import CaseIds, filled, names_in, unprompted_message
from gate.spec.readers.files import Files
from gate.spec.readers.node import Node
from gate.spec.readers.yaml_writer import append_item

CONFIG_NAMES = ("promptfooconfig.yaml", "promptfooconfig.yml", "promptfooconfig.json")
# Each changes what is sent or what is judged, in a way that a case cannot.
_TEST_KEYS = ("provider", "providerOutput", "assertScoringFunction", "prompts", "providers")
_OPTIONS = ("transform", "postprocess", "transformVars", "prefix", "suffix", "providerOutput")
_SECTIONS = ("scenarios", "redteam", "extensions", "nunjucksFilters")


@dataclass(frozen=True)
class PromptfooImport:
    """`prompt`, `variables`, `model` and `tools` are values for gate.yml, with paths from its folder."""

    prompt: str | None  # None when it has none that can be read where it is.
    variables: Mapping[str, Any]
    model: Mapping[str, Any] | None
    tools: tuple[str, ...]
    suite: str | None  # None when no test could be carried over.
    cases: int
    assertions: int  # How many of those written were carried over.
    needs_judge: bool
    left_out: tuple[NotCarried, ...]


def import_promptfoo(files: Files, path: str, agent: str) -> PromptfooImport:
    """`path` is the configuration's, from the repository's root. Whatever is wrong with it is in `left_out`."""
    theirs = PromptfooFiles(files, path)
    for key in (it for it in _SECTIONS if theirs.root[it].value):
        theirs.leave_out("setting", theirs.root[key], f"{quoted(key)} is not imported")
    if not (theirs.left_out or theirs.root["tests"].value):
        theirs.leave_out("setting", theirs.root, "it has no `tests`")
    provider, prompt = read_provider(theirs), read_first_prompt(theirs)
    tests = _Tests(theirs, provider)
    prompt = prompt and prompt.fitted([variables for _, variables in tests.expanded], tests.defaults)
    cases = _plain(list(tests.cases(prompt, CaseIds(path))))
    head = f"agent: {json.dumps(agent)}\nkind: golden\nfamily: promptfoo\ncases:\n"
    written = "".join(append_item("cases:\n", "cases", case).removeprefix("cases:\n") for case in cases)
    return PromptfooImport(
        prompt=prompt.source if prompt else None,
        variables=_plain(prompt.variables) if prompt else {},
        model=_plain(provider.model),
        tools=provider.tools,
        suite=head + written if cases else None,
        cases=len(cases),
        assertions=len(tests.carried),
        needs_judge=any("rubric" in check for case in cases for check in case["expect"]),
        left_out=tuple(theirs.left_out),
    )


def _plain(value: Any) -> Any:
    """Without the reader's own numbers, or the shared parts that YAML would write as aliases."""
    return json.loads(json.dumps(value))


class _Tests:
    def __init__(self, files: PromptfooFiles, provider: ImportedProvider) -> None:
        self._files, self._provider = files, provider
        self.carried: set[tuple[str, object]] = set()
        self.defaults: dict[str, Any] = {}
        self.expanded: list[tuple[Node, dict[str, Any]]] = []  # A list of values makes a test of each.
        self._default = files.root["defaultTest"]
        with files.trying("test", self._default):
            self._default = files.resolved(self._default)
            self.defaults = self._variables(self._default)
            for test in files.tests():
                with files.trying("test", test):
                    test = files.resolved(test)
                    self.expanded += [(test, variables) for variables in self._combinations(test)]

    def _setting(self, test: Node, *route: str) -> Any:
        nodes = [test, self._default]
        for step in route:
            nodes = [node[step] for node in nodes]
        return next((node.value for node in nodes if node.value is not None), None)

    def _variables(self, test: Node) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for part in test["vars"].each():
            paths = self._files.paths(part.value) if isinstance(part.value, str) else []
            for node in list(map(self._files.value, paths)) or [self._files.resolved(part)]:
                found |= {name: node[name].value for name in node.names()}
        return found

    def _combinations(self, test: Node) -> Iterator[dict[str, Any]]:
        if not isinstance(test.value, dict):
            raise Problem("this is not a test", "")
        variables = self.defaults | self._variables(test)
        expands = not self._setting(test, "options", "disableVarExpansion")
        choices = []
        for value in variables.values():
            is_several = expands and isinstance(value, list) and value and isinstance(value[0], str)
            choices.append([it for each in (value if is_several else [value]) for it in self._loaded(each)])
        if len(self.expanded) + math.prod(map(len, choices)) > bounds.CASES:
            raise Problem(f"its lists of values make over {bounds.CASES:,} cases", "")
        for values in product(*choices):
            own = dict(zip(variables, values, strict=True))
            nested = (name for name, it in own.items() if isinstance(it, str) and "{{" in it)
            yield own | {name: filled(own[name], own) for name in nested if names_in(own[name]) & {*own, "env"}}

    def _loaded(self, value: Any) -> list[Any]:
        if not (isinstance(value, str) and value.startswith((FILE, "package:"))):
            return [value]
        paths = self._files.paths(value)
        if any(path.lower().endswith((".pdf", ".svg")) for path in paths):
            raise Problem(f"{quoted(value)} is not text", "")
        return [self._files.text(path).value.strip() for path in paths]

    def cases(self, prompt: ImportedPrompt | None, ids: CaseIds) -> Iterator[dict[str, Any]]:
        for test, variables in self.expanded:
            with self._files.trying("test", test):
                yield self._case(test, variables, prompt, ids)

    def _case(
        self, test: Node, variables: dict[str, Any], prompt: ImportedPrompt | None, ids: CaseIds
    ) -> dict[str, Any]:
        if self._provider.transforms:
            raise Problem("the provider has a `transform`, which changes what is judged", "")
        for route in (*((key,) for key in _TEST_KEYS), *(("options", key) for key in _OPTIONS)):
            if self._setting(test, *route):
                raise Problem(f"it has {quoted('.'.join(route))}, which changes what is sent or judged", "")
        check_needs_all(self._setting(test, "threshold"))
        holders = [test] if test["options"]["disableDefaultAsserts"].value else [self._default, test]
        assertions = [it for holder in holders for it in self._assertions(holder, 0)]
        checked = {name for it in assertions for name in names_in(str(it["value"].value))}
        history, message = prompt.conversation(variables) if prompt else ([], unprompted_message(variables, checked))
        if not message.strip():
            raise Problem("it has no input", "")
        checks: Checks = []
        for node in assertions:
            with self._files.trying("assertion", node):
                checks += [it for it in self._checks(test, node, variables) if it not in checks]
                self.carried.add((node.path, node.route))
        if not checks:
            raise Problem("none of its assertions could be carried over" if assertions else "it has no assertion", "")
        title = str(test["description"].value or "")
        optional = {key: value for key, value in {"description": title, "history": history}.items() if value}
        return {"id": ids.of(message, title), **optional, "input": message, "expect": checks}

    def _assertions(self, holder: Node, depth: int) -> Iterator[Node]:
        for item in holder["assert"].each():
            with self._files.trying("assertion", item):
                if depth > 2:
                    raise Problem("its assertions are nested too deeply", "")
                for node in self._files.resolved(item).each():
                    if node["type"].value == "assert-set":
                        check_needs_all(node["threshold"].value)
                        yield from self._assertions(node, depth + 1)
                    else:
                        yield self._files.resolved(node)

    def _checks(self, test: Node, node: Node, variables: Mapping[str, Any]) -> Checks:
        if not isinstance(node.value, dict):
            raise Problem("this is not an assertion", "")
        assertion = {**node.value, "value": self._files.resolved(node["value"]).value}
        if assertion["value"] is not node["value"].value and isinstance(assertion["value"], str):
            assertion["value"] = assertion["value"].strip()
        checks = as_checks(assertion, variables)
        if any("rubric" in it for it in checks) and self._setting(test, "options", "rubricPrompt"):
            raise Problem("the test has a `rubricPrompt`, which changes how it is judged", "")
        names = self._provider.tool_names
        if names and any("json_schema" in it or any(name in str(it) for name in names) for it in checks):
            raise Problem("promptfoo takes a tool call for the answer; write this as a `calls` check", "")
        return checks
