import contextlib
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

from tests.fakes.github.server import FakeGitHub
from tests.fakes.github.workflow import Workflow
from tests.fakes.repo import Repo
from tests.released.surfaces import V1


@pytest.fixture
def project():
    """The folder of v1/projects that `repo` holds."""
    return "sample"


@pytest.fixture
def repo(tmp_path, project, monkeypatch):
    """Its commits have the same ids on any day, as shards name theirs."""
    for name in ("GIT_AUTHOR", "GIT_COMMITTER"):
        monkeypatch.setenv(f"{name}_DATE", "2026-12-30T00:00:00Z")
        monkeypatch.setenv(f"{name}_NAME", "author")
        monkeypatch.setenv(f"{name}_EMAIL", "author@example.com")
    repo, source = Repo(tmp_path / "repo"), V1 / "projects" / project
    for path in source.rglob("*"):
        if path.is_file() and "__pycache__" not in path.parts:
            repo.write(path.relative_to(source), path.read_text(encoding="utf-8"))
    repo.write(".gitignore", "gate-out/\n")
    repo.git("init", "-q", "-b", "main", "--object-format=sha1")
    repo.commit("Add the agent")
    return repo


@pytest.fixture
def hub(repo):
    with FakeGitHub(repo.path) as hub:
        yield hub


@pytest.fixture
def github(tmp_path, repo, hub, model):
    return Workflow(tmp_path, repo, hub, model)


@pytest.fixture
def classifier(monkeypatch):
    """Stands in for torch and transformers, with a model that finds any text 60% toxic."""

    class Tokenizer:
        model_max_length = 512

        def __call__(self, text, **options):
            return {"input_ids": [[1, 2]]}

    class Weights:
        config = SimpleNamespace(id2label={0: "fine", 1: "toxic"}, problem_type=None, num_labels=2)

        def eval(self):
            return self

        def __call__(self, **inputs):
            return SimpleNamespace(logits=[SimpleNamespace(softmax=lambda axis: [0.4, 0.6])])

    transformers = SimpleNamespace(
        AutoTokenizer=SimpleNamespace(from_pretrained=lambda *_, **__: Tokenizer()),
        AutoModelForSequenceClassification=SimpleNamespace(from_pretrained=lambda *_, **__: Weights()),
    )
    monkeypatch.setitem(sys.modules, "transformers", transformers)
    monkeypatch.setitem(sys.modules, "torch", SimpleNamespace(inference_mode=contextlib.nullcontext, tensor=list))


@pytest.fixture
def moderation(model):
    """Gives the model a moderation endpoint. No caller can close a filter's connections, so the server does."""
    answer = model.answer
    model.others["/v1/moderations"] = {"results": [{"flagged": True, "categories": {"hate": True, "spam": False}}]}
    model.answer = lambda chat: replace(answer(chat), headers={"Connection": "close"})
