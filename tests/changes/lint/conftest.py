import json

import pytest
import yaml

from gate.changes.lint.rules import lint
from gate.core.repository.snapshot import Overlay
from gate.spec.load import load_project

TEXT = {"type": "string"}


class Version:
    """One state of a small project. Each method gives a changed copy."""

    def __init__(self, files):
        self.files = files

    def file(self, path, content):
        return Version({**self.files, path: content})

    def edit(self, path, old, new):
        assert old in self.files[path]
        return self.file(path, self.files[path].replace(old, new))

    def prompt(self, text):
        return self.file("prompt.md", text)

    def source(self, source, content):
        return self.edit("gate.yml", "prompt.md", source).file(source.partition("#")[0], content)

    def tools(self, **tools):
        """Each is a list of text arguments, or the definition's own keys."""
        bodies = {
            name: body if isinstance(body, dict) else {"inputSchema": {"properties": dict.fromkeys(body, TEXT)}}
            for name, body in tools.items()
        }
        return self.file("tools.json", json.dumps([{"name": name, **body} for name, body in bodies.items()], indent=1))

    def fixtures(self, *fixtures):
        return self.file("fixtures.yml", yaml.safe_dump([{"tool": "look", **it} for it in fixtures], sort_keys=False))

    def load(self):
        files = Overlay({path: it.encode() if isinstance(it, str) else it for path, it in self.files.items()})
        return load_project(files, "gate.yml"), files

    def lint(self, base=None):
        found = lint(*self.load(), *(base.load() if base else ()))
        return [f"{it.place.path}:{it.place.line}: {'error' if it.blocks else 'warning'}: {it.text}" for it in found]

    def places(self, base=None):
        return [line.partition(": ")[0] for line in self.lint(base)]


@pytest.fixture
def project():
    config = (
        "version: 1\nmodel: small\nagents:\n  shop:\n    prompt: prompt.md\n    tools: tools.json\nsuites: suite.yml\n"
    )
    suite = (
        "agent: shop\nkind: sentinel\nfamily: orders\nfixtures: fixtures.yml\n"
        "cases:\n  - id: one\n    input: Hello\n    expect:\n      - contains: Hello\n"
    )
    return Version({"gate.yml": config, "suite.yml": suite}).prompt("Help.").tools(look=["customer"]).fixtures()
