from contextlib import closing

import pytest

from gate.github.rest import Rest, RetryBudget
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
def retries(pauses):
    return RetryBudget(sleep=pauses.append)


@pytest.fixture
def rest(hub, retries):
    with closing(Rest(hub.url, REPOSITORY, TOKEN, retries)) as rest:
        yield rest
