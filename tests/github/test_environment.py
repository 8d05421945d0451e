import json

import pytest

from gate.core.errors import UsageError
from gate.github.event import read_event
from gate.github.inputs import Inputs, open_workspace, read_inputs

RUNNER = {"GITHUB_EVENT_NAME": "pull_request", "GITHUB_REPOSITORY": "acme/agent"}


def event_from(tmp_path, text, encoding="utf-8"):
    (tmp_path / "event.json").write_text(text, encoding=encoding)
    return read_event({**RUNNER, "GITHUB_EVENT_PATH": str(tmp_path / "event.json")})


def test_an_empty_input_is_one_not_given():
    assert read_inputs({"INPUT_CONFIG": "", "INPUT_TRIALS": " ", "INPUT_COMMENT": ""}) == Inputs()


def test_every_bad_input_is_named_at_once():
    with pytest.raises(UsageError) as caught:
        read_inputs({"INPUT_MODE": "nightly", "INPUT_TRIALS": "0", "INPUT_UPLOAD-REPORTS": "maybe"})
    assert str(caught.value).splitlines() == [
        "The input `mode` is 'nightly'. It should be one of pr, baseline, full, release, canary, drift, promote.",
        "The input `trials` is '0'. It should be greater than 0.",
        "The input `upload-reports` is 'maybe'. It should be a valid boolean, unable to interpret input.",
    ]


def test_an_input_outranks_the_steps_env_only_when_given():
    env = {"INPUT_OPENAI-API-KEY": "given\n", "OPENAI_API_KEY": "inherited", "OPENAI_BASE_URL": "http://model"}
    assert read_inputs(env).over(env) == {**env, "OPENAI_API_KEY": "given"}


@pytest.mark.parametrize(
    ("head", "is_fork"),
    [
        ({"id": 1}, False),
        ({"id": 2}, True),
        (None, True),
        ({"full_name": "Acme/agent"}, False),
        ({"full_name": "x/y"}, True),
    ],
)
def test_a_fork_is_told_by_its_repository(tmp_path, head, is_fork):
    pull = {"number": 7, "head": {"sha": "b", "repo": head}, "base": {"sha": "a", "repo": {"id": 1}}}
    assert event_from(tmp_path, json.dumps({"pull_request": pull}), "utf-8-sig").from_fork is is_fork


@pytest.mark.parametrize(("text", "cause"), [("{", "Invalid JSON"), ('{"pull_request": {}}', "pull_request.number")])
def test_a_broken_event_file_is_named(tmp_path, text, cause):
    with pytest.raises(UsageError, match=f"event.json is not a GitHub event.*{cause}"):
        event_from(tmp_path, text)


def test_outside_a_runner_the_command_line_is_suggested():
    with pytest.raises(UsageError, match=r"GITHUB_EVENT_NAME is not set.*gate run"):
        read_event({})


def test_each_spelling_of_the_config_is_one_configuration(tmp_path):
    spellings = ["bots/gate.yml", "./bots//gate.yml", "x/../bots/gate.yml", str(tmp_path / "bots/gate.yml")]
    assert {open_workspace(tmp_path, each).config for each in spellings} == {"bots/gate.yml"}


def test_a_checkout_in_a_folder_of_the_workspace(tmp_path):
    (tmp_path / "app/.git").mkdir(parents=True)
    workspace = open_workspace(tmp_path, "app/bots/gate.yml")
    assert (workspace.root, workspace.config) == (tmp_path / "app", "bots/gate.yml")


def test_a_config_outside_the_workspace_is_refused(tmp_path):
    with pytest.raises(UsageError, match="outside the workspace"):
        open_workspace(tmp_path, "../gate.yml")
