import pytest
import yaml

from gate.authoring.init.setup import Setup
from gate.authoring.init.workspace import FileWriter
from gate.core.repository.snapshot import Overlay


class Written:
    def __init__(self, root, outcome):
        self.root, self.outcome = root, outcome
        self.left_out = "\n".join(outcome.left_out)
        self.config = yaml.safe_load(self.text("gate.yml"))
        self.agents = self.config["agents"]
        *_, self.python, self.step = yaml.safe_load(self.text(".github/workflows/gate.yml"))["jobs"]["full"]["steps"]

    def text(self, path):
        return (self.root / path).read_text(encoding="utf-8")


@pytest.fixture
def init(tmp_path):
    """Adds the files to a folder, and sets the gate up there with no git and no new process."""

    def run(files, model=None):
        for path, text in files.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_bytes(text.encode())
        there = {it.relative_to(tmp_path).as_posix(): it.read_bytes() for it in tmp_path.rglob("*") if it.is_file()}
        return Written(tmp_path, Setup(FileWriter(tmp_path, None), Overlay(there), "gate.yml", model, None).run())

    return run
