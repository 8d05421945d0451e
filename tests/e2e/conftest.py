import pytest

from tests.fakes.github.server import FakeGitHub
from tests.fakes.github.workflow import Workflow


@pytest.fixture
def hub(repo):
    with FakeGitHub(repo.path) as hub:
        yield hub


@pytest.fixture
def github(tmp_path, repo, hub, model):
    return Workflow(tmp_path, repo, hub, model)
