from textwrap import dedent

import pytest

from gate.core.errors import ConfigError
from gate.core.repository.snapshot import Overlay
from gate.spec.load import load_project

FILES = {
    "gate.yml": """\
        version: 1
        model: {name: small, params: {temperature: 0}}
        agents:
          shop:
            prompt: prompt.md
            tools: tools.json
        suites: suites/*.yml
        accepted_risks: risks.yml
        """,
    "prompt.md": "Help the café.\nBe brief.\n",
    "tools.json": '[\n{"name": "get_order"},\n{"name": "refund"}\n]\n',
    "fixtures.yml": "- {tool: get_order, result: {total: 5}}\n",
    "suites/a.yml": """\
        agent: shop
        kind: sentinel
        family: orders
        fixtures: fixtures.yml
        cases:
          - id: one
            input: Où est ma commande?
            expect:
              - calls: get_order
        """,
}


class Workspace:
    """A small valid project, for a test to change."""

    def __init__(self):
        self.files = {path: dedent(text) for path, text in FILES.items()}

    def write(self, path, content):
        self.files[path] = dedent(content) if isinstance(content, str) else content
        return self

    def edit(self, path, old, new):
        assert old in self.files[path]
        self.files[path] = self.files[path].replace(old, new)
        return self

    def snapshot(self):
        return Overlay({path: it.encode() if isinstance(it, str) else it for path, it in self.files.items()})

    def load(self, path="gate.yml"):
        return load_project(self.snapshot(), path)

    def mistakes(self):
        with pytest.raises(ConfigError) as raised:
            self.load()
        return [f"{it.path}:{it.line}: {it.message} | {it.remedy}" for it in raised.value.mistakes]

    def mistake(self):
        (only,) = self.mistakes()
        return only


@pytest.fixture
def workspace():
    return Workspace()
