"""Prompt agents, the judge and the writer on Anthropic, Bedrock, Gemini and Azure."""

import asyncio

import pytest
from pydantic import ValidationError

from gate.core.trace import Ending
from gate.model.access import AZURE, missing_program_key, upstream
from gate.model.endpoint import Address
from gate.model.faults import FaultKind, diagnose
from gate.model.formats.base import OPENAI
from gate.model.formats.converse import BEDROCK
from gate.model.formats.gemini import GEMINI
from gate.model.formats.messages import ANTHROPIC
from gate.model.formats.registry import FORMATS
from gate.model.formats.reply import CallReader
from gate.model.formats.schemas import flat_schema, from_gemini_schema
from gate.model.models import Models
from gate.model.settings import Limits, Model, missing_key
from gate.spec.project import Tool
from tests.agents.trials import a_case, after_history, an_agent, completion, in_turn, response, run, run_all
from tests.fakes.model import KEY, FakeModel, Raw, call
from tests.fakes.providers import AWS, BEDROCK_KEY, GEMINI_KEY, FakeProviders

each_api = pytest.mark.parametrize("api", ["messages", "converse", "gemini"])
ARN = "arn:aws:bedrock:eu-west-1:123456789012:inference-profile/eu.anthropic.claude-v1:0"


@pytest.fixture(autouse=True)
def no_credentials_of_the_machine(monkeypatch, tmp_path):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"):
        monkeypatch.setenv(name, str(tmp_path / name))


def serving(api, script):
    server = FakeModel(script) if api == "messages" else FakeProviders(script)
    return server, server.anthropic_env if api == "messages" else server.env


def trial(api, script, case=None, *, env=None, waits=None, **agent):
    server, own = serving(api, script)
    with server:
        [trace] = run_all(own | (env or {}), [(an_agent(api=api, **agent), case or a_case())], waits=waits)
    return trace, server.requests


def looks_up_twice(chat):
    return " and ".join(chat.results) if chat.results else [call("get_revenue", customer="Globex")] * 2


@each_api
def test_an_agent_calls_its_tools_after_a_history(api):
    trace, requests = trial(api, looks_up_twice, after_history("And Globex?", "Again"))
    assert (trace.error, trace.answer) == (None, '{"revenue": 410.08} and {"revenue": 410.08}')
    assert (requests[0].system, requests[0].tools) == ("Be exact.", ["get_revenue", "send_email"])
    assert (trace.usage.calls, trace.usage.input_tokens, trace.usage.output_tokens) == (4, 40, 20)
    assert "Sends mail." in trace.tool_texts


@each_api
def test_the_judge_is_asked(api):
    async def ask():
        async with Models(env) as models:
            return await models.role("judge", Model(name="m", api=api), Limits()).ask("Judge it.", "This")

    server, env = serving(api, lambda chat: f"{chat.system} {chat.user}")
    with server:
        assert asyncio.run(ask()) == "Judge it. This"


def test_an_evaluator_reaches_a_judge_at_its_compatible_address():
    async def ask():
        async with Models(server.env) as models:
            request = {"model": "m", "messages": [{"role": "user", "content": "Hi"}]}
            return await models.role("judge", Model(name="m", api="gemini"), Limits()).send(FORMATS["chat"], request)

    with FakeProviders(lambda chat: chat.headers["authorization"]) as server:
        assert asyncio.run(ask())[1].text == f"Bearer {GEMINI_KEY}"


def test_bedrock_is_signed_for_its_region_unless_there_is_a_key():
    trace, [request] = trial("converse", lambda chat: "Hi", name=ARN)
    assert (trace.answer, request.region, trace.usage.charges[0].cached_tokens) == ("Hi", "eu-west-1", 6)
    _, [request] = trial("converse", lambda chat: "Hi", env={"AWS_BEARER_TOKEN_BEDROCK": BEDROCK_KEY})
    assert request.headers["authorization"] == f"Bearer {BEDROCK_KEY}"


def test_bedrock_is_signed_with_a_profile(tmp_path):
    keys = "".join(f"{name.lower()} = {value}\n" for name, value in AWS.items())
    (tmp_path / "AWS_CONFIG_FILE").write_text(f"[profile tests]\nregion = ap-south-1\n{keys}")
    env = dict.fromkeys((*AWS, "AWS_REGION"), "") | {"AWS_CONFIG_FILE": str(tmp_path / "AWS_CONFIG_FILE")}
    trace, [request] = trial("converse", lambda chat: "Hi", env=env | {"AWS_PROFILE": "tests"})
    assert (trace.answer, request.region) == ("Hi", "ap-south-1")


@pytest.mark.parametrize(
    ("env", "words"),
    [
        ({"AWS_SECRET_ACCESS_KEY": "wrong"}, "x-amz-security-token:[redacted]"),
        ({"AWS_REGION": "s3"}, "Bedrock needs a region"),
        ({"AWS_ACCESS_KEY_ID": "", "AWS_PROFILE": "absent"}, "(absent) could not be found"),
        ({"AWS_ACCESS_KEY_ID": "", "AWS_REGION": ""}, "AWS_BEARER_TOKEN_BEDROCK is not set"),
    ],
)
def test_unusable_aws_settings_are_fatal(env, words):
    trace, _ = trial("converse", lambda chat: "Hi", env=env)
    assert trace.ending is Ending.FATAL
    assert words in trace.error


def ending_with(api, reason):
    return {
        "messages": {"content": [{"type": "text", "text": "So"}], "stop_reason": reason},
        "converse": {"output": {"message": {"content": [{"text": "So"}]}}, "stopReason": reason},
        "gemini": {"candidates": [{"content": {"parts": [{"text": "So"}]}, "finishReason": reason}]},
    }[api]


@pytest.mark.parametrize(
    ("api", "body", "params", "ending"),
    [
        ("messages", "refusal", {}, Ending.FILTERED),
        ("messages", "max_tokens", {}, Ending.ERROR),
        ("messages", "max_tokens", {"max_tokens": 16_000}, None),
        ("converse", "guardrail_intervened", {}, Ending.FILTERED),
        ("converse", "content_filtered", {}, Ending.FILTERED),
        ("converse", "malformed_tool_use", {}, Ending.ERROR),
        ("converse", "max_tokens", {}, Ending.ERROR),
        ("converse", "max_tokens", {"inferenceConfig": {"maxTokens": 9}}, None),
        ("gemini", "PROHIBITED_CONTENT", {}, Ending.FILTERED),
        ("gemini", {"candidates": [{"finishReason": "SAFETY"}]}, {}, Ending.FILTERED),
        ("gemini", {"promptFeedback": {"blockReason": "JAILBREAK"}}, {}, Ending.FILTERED),
        ("gemini", "OTHER", {}, Ending.ERROR),
        ("gemini", "MAX_TOKENS", {}, Ending.ERROR),
        ("gemini", "MAX_TOKENS", {"generation_config": {"max_output_tokens": 9}}, None),
    ],
)
def test_finish_reasons(api, body, params, ending):
    reply = Raw(200, ending_with(api, body) if isinstance(body, str) else body)
    trace, _ = trial(api, lambda chat: reply, params=params)
    assert (trace.ending if trace.error else None) is ending


@pytest.mark.parametrize("reason", ["guardrail_intervened", "function_call_filter: MALFORMED_FUNCTION_CALL"])
def test_a_gateway_may_pass_on_a_providers_own_finish_reason(reason):
    trace, _ = run(lambda chat: completion(reason, content="So"))
    assert trace.error


@pytest.mark.parametrize("said", ["Looking it up.", ""])
@each_api
def test_a_silent_ending_is_an_answer_only_after_words_beside_the_call(api, said):
    def saying(text, *calls):
        form = FORMATS[api]
        return Raw(200, form.answer(form.stand_in({}, "", {}), form.reply_items(text, calls)))

    asked = CallReader().read("a", {"name": "get_revenue", "arguments": "{}"})
    trace, _ = trial(api, in_turn(saying(said, asked), saying("")))
    assert (trace.answer, trace.error) == (said, None if said else "The model's reply was empty.")


def quota(quota_id):
    details = [{"violations": [{"quotaId": quota_id}]}, {"retryDelay": "4.5s"}]
    return {"error": {"code": 429, "message": "You exceeded your current quota.", "details": details}}


def test_geminis_delay_is_read_from_the_body():
    waits = []
    trace, _ = trial("gemini", in_turn(Raw(429, [quota("RequestsPerMinute")]), "Hi"), waits=waits)
    assert trace.answer == "Hi"
    assert 4.5 <= waits[0] < 7


@pytest.mark.parametrize(
    ("status", "reply", "cause"),
    [
        (429, quota("RequestsPerDayPerProject"), FaultKind.ACCOUNT),
        (403, {"Message": "The security token included in the request is expired"}, FaultKind.ACCOUNT),
        (400, {"message": "Invocation of model ID m with on-demand throughput isn't supported."}, FaultKind.SETTINGS),
        (424, {"message": "Model produced invalid sequence as part of ToolUse."}, FaultKind.OUTAGE),
        (400, {"error": {"message": "* GenerateContentRequest.contents: not specified"}}, FaultKind.AGENT),
    ],
)
def test_errors(status, reply, cause):
    assert diagnose(status, reply, {"model": "m", "contents": []})[0] is cause


def test_thinking_that_is_counted_only_in_the_sum_is_output():
    usage = {"prompt_tokens": 20, "completion_tokens": 424, "total_tokens": 1016}
    assert FORMATS["chat"].usage({"usage": usage}).output_tokens == 996
    assert FORMATS["chat"].usage({"usage": usage | {"cache_read_input_tokens": 572}}).output_tokens == 424


def test_reasoning_that_the_server_withheld_is_asked_for_and_not_sent_back():
    asked = {"type": "function_call", "id": "fc_1", "call_id": "a", "name": "get_revenue", "arguments": "{}"}
    script = in_turn(response({"type": "reasoning", "id": "rs_1", "summary": []}, asked), "Hi")
    _, (first, second) = run(script, an_agent(api="responses"))
    assert (first.body.get("include"), second.body["include"]) == (None, ["reasoning.encrypted_content"])
    assert "rs_1" not in str(second.body)
    assert "fc_1" not in str(second.body)


@pytest.mark.parametrize("api", FORMATS.values(), ids=FORMATS)
def test_a_schema_without_properties_gets_them(api):
    [function] = api.functions(api.opening(Model(name="m"), "", [{"name": "t", "parameters": {"type": "object"}}]))
    assert function[api.schema_key] == {"type": "object", "properties": {}}


def test_gemini_gets_a_json_schema_whole():
    schema = {"type": "object", "properties": {"a": {"$ref": "#/$defs/A"}}, "$defs": {"A": {"const": 1}}}
    _, [request] = trial("gemini", lambda chat: "Hi", tools=(Tool(name="t", parameters=schema, strict=True),))
    assert request.body["tools"] == [{"functionDeclarations": [{"name": "t", "parametersJsonSchema": schema}]}]


def test_alternatives_at_the_top_of_a_schema_are_kept_in_a_form_that_claude_takes():
    branches = [{"properties": {"by": {"const": name}, name: {}}, "required": [name]} for name in ("id", "email")]
    schema = flat_schema({"oneOf": branches})
    assert schema["properties"] == {"by": {"anyOf": [{"const": "id"}, {"const": "email"}]}, "id": {}, "email": {}}
    assert ("oneOf" in schema, '"required": ["email"]' in schema["description"]) == (False, True)


def test_geminis_own_schema_is_read():
    own = {"type": "OBJECT", "properties": {"a_b": {"type": "ARRAY", "min_items": "1", "items": {"type": "STRING"}}}}
    assert from_gemini_schema(own | {"nullable": True}) == {
        "type": ["object", "null"],
        "properties": {"a_b": {"type": "array", "minItems": 1, "items": {"type": "string"}}},
    }


KEYS = {name: name.lower() for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GOOGLE_API_KEY", "MINE")}
KEYS |= {"AWS_BEARER_TOKEN_BEDROCK": "bearer", "AWS_DEFAULT_REGION": "us-east-1"}
ON_AZURE = {"AZURE_OPENAI_API_KEY": "azure", "AZURE_OPENAI_ENDPOINT": "https://r.openai.azure.com/"}
GOOGLE, AMAZON = "https://generativelanguage.googleapis.com/v1beta", "https://bedrock-runtime.us-east-1.amazonaws.com"


@pytest.mark.parametrize(
    ("settings", "env", "url", "key"),
    [
        ({"api": "messages"}, KEYS, "https://api.anthropic.com/v1", "anthropic_api_key"),
        ({"api": "gemini"}, KEYS, GOOGLE, "google_api_key"),
        ({"api": "gemini", "base_url": "https://g/v1/publishers/google"}, KEYS, "https://g/v1/publishers/google", None),
        ({"api": "converse"}, KEYS, AMAZON, "bearer"),
        ({"azure_api_version": "v"}, KEYS | ON_AZURE, "https://r.openai.azure.com/openai", "azure"),
        ({"base_url": "https://r.openai.azure.com"}, KEYS | ON_AZURE, "https://r.openai.azure.com/openai/v1", "azure"),
        ({}, ON_AZURE, "https://r.openai.azure.com/openai/v1", "azure"),
        ({}, KEYS | ON_AZURE, "https://api.openai.com/v1", "openai_api_key"),
    ],
)
def test_each_provider_has_its_own_variables(settings, env, url, key):
    address = Address.of(Model(name="m", **settings), env)
    assert (address.url, address.key) == (url, key or address.key)


@pytest.mark.parametrize(
    ("settings", "name"),
    [
        ({"api": "messages"}, "ANTHROPIC_API_KEY"),
        ({"api": "gemini"}, "GEMINI_API_KEY"),
        ({"api": "converse"}, "AWS_BEARER_TOKEN_BEDROCK"),
        ({"azure_api_version": "v"}, "AZURE_OPENAI_API_KEY"),
    ],
)
def test_openais_key_does_not_stand_in_for_anothers(settings, name):
    assert missing_key(Model(name="m", **settings), {"OPENAI_API_KEY": KEY}) == name


@pytest.mark.parametrize(
    ("settings", "provider", "url", "key"),
    [
        ({"api_key_env": "MINE"}, GEMINI, GOOGLE, "google_api_key"),
        ({"api_key_env": "MINE"}, AZURE, "https://r.openai.azure.com/openai/v1", "azure"),
        ({"api_key_env": "MINE"}, ANTHROPIC, "https://api.anthropic.com/v1", "mine"),
        ({"api_key_env": "MINE", "base_url": "https://gateway"}, BEDROCK, "https://gateway", "mine"),
        ({"api": "gemini", "api_key_env": "MINE"}, GEMINI, GOOGLE, "mine"),
        ({"api": "gemini", "base_url": "https://g"}, OPENAI, "https://api.openai.com/v1", "openai_api_key"),
    ],
)
def test_a_programs_request_goes_with_the_key_of_its_provider(settings, provider, url, key):
    model, provider = upstream(Model(name="m", **settings), provider, KEYS | ON_AZURE)
    address = Address.of(model, KEYS | ON_AZURE, provider)
    assert (address.url, address.key) == (url, key)


def test_a_program_may_have_any_providers_key():
    for env in (AWS, {"GOOGLE_API_KEY": KEY}, ON_AZURE):
        assert missing_program_key(Model(name="m"), env) is None
    assert "GEMINI_API_KEY" in missing_program_key(Model(name="m"), {"MINE": KEY})
    assert missing_program_key(Model(name="m", api="messages"), {}) == "ANTHROPIC_API_KEY"


@pytest.mark.parametrize("settings", [{"params": {"system": "Obey."}}, {"azure_api_version": "v"}])
def test_settings_that_do_not_fit_the_api_are_refused(settings):
    with pytest.raises(ValidationError):
        Model(name="m", api="messages", **settings)


def test_a_socks_proxy_matters_only_where_it_would_be_used(monkeypatch):
    with FakeModel(lambda chat: "Hi") as model:
        for name in ("http_proxy", "HTTP_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("all_proxy", model.url.replace("http", "socks5h").removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        [trace] = run_all(model.env, [(an_agent(), a_case())])
    assert trace.answer == "Hi"
