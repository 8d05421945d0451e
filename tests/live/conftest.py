import os
import uuid

import pytest

from tests.fakes.webhook import FakeWebhook


def _service(variable):
    if address := os.environ.get(variable):
        return address
    stop = pytest.fail if os.environ.get("GATE_REQUIRE_SERVICES") else pytest.skip
    return stop(f"{variable} is not set: run the tests through scripts/with_services.sh")


@pytest.fixture
def postgres():
    """The URL of an empty schema."""
    url, schema = _service("GATE_TEST_POSTGRES"), f"test_{uuid.uuid4().hex}"
    import psycopg

    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE SCHEMA {schema}")
        yield f"{url}?options=-csearch_path%3D{schema}"
        connection.execute(f"DROP SCHEMA {schema} CASCADE")


@pytest.fixture(params=["sqlite", "postgres"])
def store(request, tmp_path):
    return str(tmp_path / "history.db") if request.param == "sqlite" else request.getfixturevalue("postgres")


@pytest.fixture
def alertmanager():
    return _service("GATE_TEST_ALERTMANAGER")


@pytest.fixture
def webhook():
    with FakeWebhook() as webhook:
        yield webhook
