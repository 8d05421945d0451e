from contextlib import closing

import pytest

from gate.github.failures import Patience
from gate.github.rest import Rest
from tests.fakes.github.server import TOKEN, FakeGitHub
from tests.fakes.github.shapes import REPOSITORY


@pytest.fixture
def hub():
    with FakeGitHub() as hub:
        yield hub


@pytest.fixture
def pauses():
    """The seconds that the gate would have slept."""
    return []


@pytest.fixture
def patience(pauses):
    return Patience(sleep=pauses.append)


@pytest.fixture
def rest(hub, patience):
    with closing(Rest(hub.url, REPOSITORY, TOKEN, patience)) as rest:
        yield rest
