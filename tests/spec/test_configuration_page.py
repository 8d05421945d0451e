import re
from pathlib import Path

import pytest

from gate.core.frozen import Section
from gate.core.repository.snapshot import Overlay
from gate.spec import config
from gate.spec.acceptances import AcceptanceEntry, AcceptanceFile
from gate.spec.load import load_project
from gate.spec.suite_format import CaseEntry, Fixture, SuiteFile

DOCS = Path(__file__).parents[2] / "docs"
SECTIONS = [model for model in Section.__subclasses__() if model.__module__ == config.__name__]


def pages(*names):
    return "\n".join((DOCS / f"{name}.md").read_text(encoding="utf-8") for name in names)


@pytest.mark.parametrize("model", [*SECTIONS, SuiteFile, CaseEntry, Fixture, AcceptanceFile, AcceptanceEntry])
def test_every_key_is_in_the_manual(model):
    text = pages("configuration", "cases", "attacks", "releases")
    named = {part for key in re.findall(r"`([\w.]+)`", text) for part in key.split(".")}
    assert set(model.model_fields) <= named


def test_the_examples_load_as_one_project():
    text = pages("configuration", "cases")
    examples = re.findall(r"^```(?:yaml|python|markdown)\n(?:#|<!--) (\S+)[^\n]*\n(.*?)^```", text, re.S | re.M)
    assert len(examples) == len(re.findall(r"^```(?!text)\w", text, re.M))
    project = load_project(Overlay({path: text.encode() for path, text in examples}), "gate.yml")
    expected = "You answer questions about orders from Acme.\n\nRefund at most $200.\nNever refund an order twice."
    assert project.agents["support"].prompt == expected
    assert (len(project.agents["support"].tools), len(project.cases), len(project.acceptances)) == (4, 5, 1)
