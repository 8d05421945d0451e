import gc
import json
import os
from dataclasses import dataclass

import pytest
from click.testing import CliRunner

from gate.cli.main import main
from gate.core.startup import collect_less_often
from tests.fakes.model import FakeModel
from tests.fakes.repo import sample_agent, sample_repo


def pytest_configure(config):
    """No test speaks TLS. A new client parses a whole file of certificates, but reads a folder only on demand."""
    os.environ.pop("SSL_CERT_FILE", None)
    os.environ.setdefault("SSL_CERT_DIR", str(config.rootpath / "tests"))


def pytest_sessionstart():
    collect_less_often()


def pytest_collection_finish():
    """The modules and the tests last until the end, so no later search for garbage need go through them."""
    gc.freeze()


@pytest.fixture
def repo(tmp_path):
    return sample_repo(tmp_path)


@pytest.fixture
def model():
    with FakeModel(sample_agent) as model:
        yield model


@dataclass
class Result:
    code: int
    output: str
    out: object

    @property
    def run(self):
        return json.loads((self.out / "run.json").read_text(encoding="utf-8"))

    @property
    def comment(self):
        return (self.out / "comment.md").read_text(encoding="utf-8")

    @property
    def cases(self):
        return {case["id"]: case for case in self.run["cases"]}

    @property
    def statuses(self):
        return {id: case["status"] for id, case in self.cases.items()}


@pytest.fixture
def gate(repo, model, monkeypatch):
    """Runs the command line in the sample repository, against the fake model."""
    monkeypatch.chdir(repo.path)

    def invoke(*arguments, env=None):
        done = CliRunner().invoke(main, list(map(str, arguments)), env=model.env | (env or {}), catch_exceptions=False)
        return Result(done.exit_code, done.output, repo.path / "gate-out")

    return invoke
