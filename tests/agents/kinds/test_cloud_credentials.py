"""The credentials that a program gets for AWS, Google Cloud and Azure."""

import os
from unittest.mock import patch

import boto3
import pytest
from google.oauth2.credentials import Credentials

from gate.agents.kinds.environment import child_environment
from gate.agents.proxy.server import ProgramAddress
from gate.core.trace import Ending
from gate.workers.failure import ProgramError

PROXY = ProgramAddress("http://127.0.0.1:9/line", None).env
NAMES = (
    *("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "AWS_PROFILE", "AWS_ROLE_ARN"),
    *("AWS_SHARED_CREDENTIALS_FILE", "AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_CONTAINER_CREDENTIALS_FULL_URI"),
    *("AWS_BEARER_TOKEN_BEDROCK", "GOOGLE_APPLICATION_CREDENTIALS", "CLOUDSDK_AUTH_ACCESS_TOKEN", "GOOGLE_API_KEY"),
    *("AZURE_CLIENT_SECRET", "AZURE_FEDERATED_TOKEN_FILE", "IDENTITY_HEADER", "AZURE_OPENAI_AD_TOKEN"),
    *("AZURE_API_KEY", "AZURE_API_BASE", "ANTHROPIC_API_BASE", "GEMINI_API_BASE", "AWS_BEDROCK_RUNTIME_ENDPOINT"),
)
JOB = {name: f"the-jobs-{name}" for name in NAMES}


@pytest.fixture
def home(tmp_path):
    (tmp_path / ".aws").mkdir()
    keys = "aws_access_key_id = from-a-file\naws_secret_access_key = secret\n"
    (tmp_path / ".aws/credentials").write_text(f"[default]\n{keys}[uploads]\n{keys}")
    return {"HOME": str(tmp_path)}


def child(job, **own):
    return child_environment(job, {"AWS_BEARER_TOKEN_BEDROCK"}, own, PROXY)


def aws_client(env):
    """The key that boto3 finds, and its address for Bedrock."""
    assert env["AWS_EC2_METADATA_DISABLED"] == "true"
    with patch.dict(os.environ, env, clear=True):
        session = boto3.Session(region_name="us-east-1")
        return session.get_credentials().access_key, session.client("bedrock-runtime").meta.endpoint_url


def test_a_program_has_none_of_the_jobs_credentials(home):
    env = child(JOB | home | {"COPY": JOB["AWS_SECRET_ACCESS_KEY"], "AWS_REGION": "eu-west-1"})
    assert ("the-jobs" in str(env), "AWS_BEARER_TOKEN_BEDROCK" in env) == (False, False)
    assert (aws_client(env)[0], env["AWS_DEFAULT_REGION"]) == ("gate-proxy-placeholder", "eu-west-1")
    credentials = Credentials.from_authorized_user_file(env["GOOGLE_APPLICATION_CREDENTIALS"])
    assert (credentials.token, credentials.valid) == ("gate-proxy-placeholder", True)


def test_a_program_gets_those_that_it_names_and_its_model_stays_behind_the_proxy(home):
    own = {name: f"${{{name}}}" for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY")}
    around = {"AWS_IGNORE_CONFIGURED_ENDPOINT_URLS": "true", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME": ""}
    env = child(JOB | home, **own, **around)
    assert aws_client(env) == (JOB["AWS_ACCESS_KEY_ID"], "http://127.0.0.1:9/line")
    assert {name for name in env if "the-jobs" in env[name]} == own.keys()


def test_a_profile_that_it_names_is_not_hidden_by_placeholders(home):
    assert aws_client(child(home, AWS_PROFILE="uploads"))[0] == "from-a-file"


def test_one_that_it_names_and_the_job_lacks_is_an_error():
    with pytest.raises(ProgramError, match="AWS_ACCESS_KEY_ID") as raised:
        child({}, AWS_ACCESS_KEY_ID="${AWS_ACCESS_KEY_ID}")
    assert raised.value.ending is Ending.FATAL


def test_a_program_may_go_without_a_providers_placeholders():
    env = child(JOB, AZURE_OPENAI_ENDPOINT="", GEMINI_API_KEY="")
    assert not {"AZURE_OPENAI_ENDPOINT", "GEMINI_API_KEY"} & env.keys()


def test_a_real_tool_keeps_the_jobs_cloud_credentials():
    assert child_environment(JOB, (), {}, {})["AWS_SECRET_ACCESS_KEY"] == JOB["AWS_SECRET_ACCESS_KEY"]
