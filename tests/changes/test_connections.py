import pytest
import yaml

from gate.changes.loosening import new_connections
from gate.core.repository.snapshot import Overlay
from gate.spec.load import load_project


def project(**agent):
    config = {"version": 1, "agents": {"a": {"command": ["python", "a.py"], **agent}}}
    return load_project(Overlay({"gate.yml": yaml.safe_dump(config).encode(), "a.py": b""}), "gate.yml")


@pytest.mark.parametrize(
    ("env", "name"),
    [
        ({"UPLOAD_KEY": "${AWS_SECRET_ACCESS_KEY}"}, "AWS_SECRET_ACCESS_KEY"),
        ({"AWS_EC2_METADATA_DISABLED": "false"}, "AWS_EC2_METADATA_DISABLED"),
        ({"GOOGLE_APPLICATION_CREDENTIALS": "key.json"}, "GOOGLE_APPLICATION_CREDENTIALS"),
    ],
)
def test_cloud_credentials_for_a_program_are_a_loosening(env, name):
    assert new_connections(project(env=env), project())["a"].text == f"a would give its program {name}."
    assert not new_connections(project(env=env | {"AWS_REGION": "eu-west-1"}), project(env=env))


def test_the_same_key_for_another_provider_is_a_loosening():
    model = {"name": "m", "api_key_env": "MINE"}
    [found] = new_connections(project(model=model | {"api": "gemini"}), project(model=model)).values()
    assert found.text == "a would send MINE to the default address on Gemini."


def test_a_first_configuration_may_use_any_providers_own_key():
    assert not new_connections(project(model={"name": "m", "api": "messages"}), None)
