import pytest

from gate.agents.kinds.environment import child_environment
from gate.workers.failure import ProgramError

KEY = "real-key-0123456789"
PROXY = {"OPENAI_BASE_URL": "http://127.0.0.1:1/v1", "OPENAI_API_KEY": "stand-in"}


def child(env, own=None, proxy=PROXY):
    return child_environment(env, {"MODEL_KEY"}, own or {}, proxy)


@pytest.mark.parametrize(
    "name",
    [
        *("ANTHROPIC_API_KEY", "AZURE_OPENAI_API_KEY", "GEMINI_API_KEY", "PROD_OPENAI_KEY", "OPENAI_CUSTOM_HEADERS"),
        *("GITHUB_TOKEN", "GH_TOKEN", "GH_ENTERPRISE_TOKEN", "ACTIONS_RUNTIME_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN"),
        *("INPUT_GITHUB-TOKEN", "MODEL_KEY", "OPENAI_API_KEY"),
    ],
)
def test_a_credential_is_withheld_under_any_name(name):
    env = child({name: f"{KEY}\n", "ALIAS": KEY, "HEADER": f"Bearer {KEY}", "LANG": "C"})
    assert KEY not in repr(env)
    assert env["LANG"] == "C"


def test_the_job_s_channels_and_a_token_in_github_s_format_are_withheld():
    names = ("INPUT_CONFIG", "GITHUB_OUTPUT", "GITHUB_ENV", "GITHUB_PATH", "GITHUB_STEP_SUMMARY", "OPENAI_BASE_URL")
    env = dict.fromkeys(names, "x") | {"BOT": "ghs_" + "a" * 36}
    assert not env.keys() & child(env, proxy={}).keys()


def test_a_placeholder_key_takes_nothing_else_with_it():
    env = child({"MODEL_KEY": "none", "COLOUR": "none", "AZURE_SEARCH_API_KEY": "its-own-0123"})
    assert (env["MODEL_KEY"], env["COLOUR"], env["AZURE_SEARCH_API_KEY"]) == ("stand-in", "none", "its-own-0123")


def test_own_variables_turn_tracing_on_and_can_name_the_proxy_but_not_replace_it():
    own = {"LANGSMITH_TRACING": "true", "LLM": "${OPENAI_BASE_URL}", "OPENAI_BASE_URL": "elsewhere"}
    env = child({"LANGCHAIN_TRACING_V2": "true"}, own)
    assert (env["LANGSMITH_TRACING"], env["LANGCHAIN_TRACING_V2"]) == ("true", "false")
    assert env["LLM"] == env["OPENAI_BASE_URL"] == PROXY["OPENAI_BASE_URL"]


def test_own_variables_cannot_bring_a_credential_back():
    with pytest.raises(ProgramError, match="GITHUB_TOKEN"):
        child({"GITHUB_TOKEN": KEY}, {"MINE": "${GITHUB_TOKEN}"})


def test_loopback_is_added_to_the_hosts_that_skip_a_proxy():
    env = child({"no_proxy": "a.example"}, {"NO_PROXY": "b.example"})
    assert env["NO_PROXY"] == env["no_proxy"] == "b.example,a.example,127.0.0.1,localhost,::1"
