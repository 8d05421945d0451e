"""action.yml, the code and docs/github-actions.md agree."""

import re

from gate.github.inputs import Inputs, read_inputs
from tests.fakes.github.workflow import ACTION, ROOT


def table(heading):
    page = (ROOT / "docs/github-actions.md").read_text(encoding="utf-8")
    section = page.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    rows = [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in re.findall(r"^\| `.*", section, re.M)]
    return {name: rest for name, *rest in rows}


def defaults():
    return {name: spec.get("default", "") for name, spec in ACTION["inputs"].items()}


def test_the_code_reads_every_input_with_the_same_default():
    assert set(defaults()) == {name.replace("_", "-") for name in Inputs.model_fields}
    env = {f"INPUT_{name.upper()}": value for name, value in defaults().items() if name != "github-token"}
    assert read_inputs(env) == Inputs()
    assert not any(spec.get("required") for spec in ACTION["inputs"].values())


def test_the_manual_lists_every_input_with_its_default():
    assert {name: cells[0] for name, cells in table("Inputs").items()} == defaults()


def test_the_manual_lists_every_output():
    assert list(table("Outputs")) == list(ACTION["outputs"])
