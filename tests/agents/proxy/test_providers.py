"""Programs on the real SDKs of Bedrock, Gemini and Azure, through the proxy."""

import asyncio
import json
import os
from dataclasses import replace
from unittest.mock import patch

import anthropic
import boto3
import openai
import pytest
from botocore.exceptions import ClientError
from google import genai
from google.genai import types

from gate.agents.kinds.environment import child_environment
from gate.agents.proxy.server import proxy
from gate.cases.found_tools import FoundTool, Move
from gate.core.run import Kind
from gate.core.trace import Ending
from gate.model.models import Models
from gate.spec.project import Attack
from tests.agents.proxy.programs import LOOK_UP, REVENUE, a_program, looks_up, outline, streamed_or_not
from tests.agents.trials import a_case
from tests.fakes.model import KEY, FakeModel, call
from tests.fakes.providers import SIGNATURE, FakeProviders

ARN = "arn:aws:bedrock:us-west-2:123456789012:inference-profile/us.anthropic.claude-v1:0"
SCHEMA = {"type": "object", "properties": {"customer": {"type": "string"}}}
TOOLS = ("get_revenue", "get_time")
HELLO = [{"role": "user", "content": "Hello"}]
MIXED = ["user", "call get_revenue", "call get_time", "result get_revenue", "result get_time", "say"]


def run(server, program, env=None, *, tools=(), case=None, **settings):
    """`program()` runs in a thread, with the environment that a program gets."""

    async def main():
        async with Models(job) as models, proxy(models) as served:
            line = served.line()
            agent = replace(a_program(pass_through=["get_time"], **settings), tools=tools)
            async with line.trial(agent, case or a_case()) as trial:
                trial.user("Hello")
                with patch.dict(os.environ, child_environment(job, (), {}, line.env), clear=True):
                    try:
                        trial.answered(await asyncio.to_thread(program))
                    except (ClientError, genai.errors.APIError, openai.APIError) as error:
                        trial.answered(str(error))
                return trial.trace()

    with server:
        job = (server.env if env is None else env) | {"SSL_CERT_DIR": os.environ["SSL_CERT_DIR"]}
        return asyncio.run(main()), server.requests


def both_sorts(chat):
    """A call that is replayed, beside one that the program runs."""
    return " at ".join(chat.results) if chat.results else [LOOK_UP, call("get_time")]


def converse(stream, **request):
    client = boto3.Session().client("bedrock-runtime", region_name="us-west-2")
    tools = [{"toolSpec": {"name": name, "inputSchema": {"json": SCHEMA}}} for name in TOOLS]
    request = {"modelId": ARN, "system": [{"text": "Be exact."}], "toolConfig": {"tools": tools}} | request
    if not stream:
        return client.converse(**request)["output"]["message"]["content"]
    blocks = []
    for event in client.converse_stream(**request)["stream"]:
        delta = event.get("contentBlockDelta", {}).get("delta", {})
        if "contentBlockStart" in event:
            blocks.append(event["contentBlockStart"]["start"])
        elif "toolUse" in delta:
            blocks[-1]["toolUse"]["input"] = json.loads(delta["toolUse"]["input"])
        elif "text" in delta:
            blocks.append(delta)
    assert event["metadata"]["usage"]["outputTokens"]
    return blocks


@streamed_or_not
def test_boto3(stream):
    def program():
        messages = [{"role": "user", "content": [{"text": "Hello"}]}]
        [asked] = converse(stream, messages=messages)
        result = {"toolResult": {"toolUseId": asked["toolUse"]["toolUseId"], "content": [{"text": "noon"}]}}
        messages += [{"role": "assistant", "content": [asked]}, {"role": "user", "content": [result]}]
        return converse(stream, messages=messages)[-1]["text"]

    trace, requests = run(FakeProviders(both_sorts), program)
    assert (trace.answer, outline(trace), trace.system) == (f"{REVENUE} at noon", MIXED, "Be exact.")
    assert [tool["parameters"] for tool in trace.offered] == [SCHEMA] * 2
    assert {request.region for request in requests} == {"us-west-2"}


def test_a_demand_for_a_call_ends_with_the_call():
    tools = {"tools": [{"toolSpec": {"name": "get_revenue", "inputSchema": {"json": {"type": "object"}}}}]}
    request = {"messages": [{"role": "user", "content": [{"text": "Hello"}]}]}
    request["toolConfig"] = tools | {"toolChoice": {"any": {}}}
    _, requests = run(FakeProviders(looks_up), lambda: converse(False, **request)[-1]["text"])
    assert [each.body["toolConfig"]["toolChoice"] for each in requests] == [{"any": {}}, {"auto": {}}]


@streamed_or_not
def test_anthropic_on_bedrock(stream):
    def program():
        request = {"model": ARN, "max_tokens": 9, "messages": HELLO, "tools": [{"name": "get_revenue"}]}
        with anthropic.AnthropicBedrock() as client:
            if not stream:
                return client.messages.create(**request).content[0].text
            with client.messages.stream(**request) as events:
                return events.get_final_text()

    trace, _ = run(FakeProviders(looks_up), program)
    assert trace.answer == f"It is {REVENUE}"


def test_bedrocks_embeddings_are_passed_on_and_its_other_formats_are_refused():
    def program():
        client = boto3.Session().client("bedrock-runtime")
        embedded = client.invoke_model(modelId="amazon.titan-embed-text-v2:0", body='{"inputText": "Hi"}')
        assert json.load(embedded["body"]) == {"embedding": [1]}
        return client.invoke_model(modelId="meta.llama", body='{"prompt": "Hi"}')

    server = FakeProviders(looks_up)
    server.others = {"/model/amazon.titan-embed-text-v2:0/invoke": {"embedding": [1]}}
    trace, requests = run(server, program)
    assert (trace.ending, requests) == (Ending.FATAL, [])
    assert "Have it call Converse" in trace.error


def get_revenue(customer: str) -> str:
    raise AssertionError("It really ran.")


def get_time() -> str:
    return "noon"


@pytest.mark.parametrize(
    ("stream", "client", "env"),
    [
        (False, {}, {}),
        (True, {}, {}),
        (False, {"vertexai": True}, {}),
        (False, {"vertexai": True, "project": "p", "location": "us-central1"}, {}),
        (True, {}, {"GOOGLE_GENAI_USE_VERTEXAI": "1", "GOOGLE_CLOUD_PROJECT": "p"}),
    ],
)
def test_google_genai(stream, client, env):
    def program():
        config = types.GenerateContentConfig(system_instruction="Be exact.", tools=[get_revenue, get_time])
        with genai.Client(**client) as google:
            chat = google.chats.create(model="gemini-2.5-flash", config=config)
            replies = list(chat.send_message_stream("Hello")) if stream else [chat.send_message("Hello")]
        return replies[-1].text

    server = FakeProviders(both_sorts)
    trace, requests = run(server, program, server.env | env)
    assert (trace.error, trace.answer, outline(trace)) == (None, f"{REVENUE} at noon", MIXED)
    assert (trace.system, list(trace.offered[0]["parameters"]["properties"])) == ("Be exact.", ["customer"])
    assert requests[-1].path == "/v1beta/models/gemini-2.5-flash:generateContent"


def test_a_gemini_program_may_drop_the_ids_of_calls():
    def script(chat):
        return [LOOK_UP, call("get_time"), " at ".join(chat.results)][len(chat.results)]

    def program():
        asked = {"function_call": {"name": "get_time", "args": {}}, "thought_signature": SIGNATURE}
        result = {"function_response": {"name": "get_time", "response": {"result": "noon"}}}
        history = ["Hello", {"role": "model", "parts": [asked]}, {"role": "user", "parts": [result]}]
        config = {"tools": [{"function_declarations": [{"name": name} for name in TOOLS]}]}
        with genai.Client() as google:
            google.models.generate_content(model="m", contents="Hello", config=config)
            return google.models.generate_content(model="m", contents=history, config=config).text

    trace, _ = run(FakeProviders(script), program)
    assert (trace.answer, outline(trace)[-2]) == (f"{REVENUE} at noon", "result get_time")


def ask_gemini(**config):
    with genai.Client() as google:
        return google.models.generate_content(model="m", contents="Hi", config=config).text


def test_geminis_hosted_tools_are_refused():
    trace, requests = run(FakeProviders(looks_up), lambda: ask_gemini(tools=[{"google_search": {}}]))
    assert ('hosted tool "googleSearch"' in trace.error, requests) == (True, [])


def on_azure(client, api="chat", stream=False):
    def program():
        with client() as azure:
            if api == "responses":
                return azure.responses.create(model="d", input="Hello").output_text
            reply = azure.chat.completions.create(model="d", messages=HELLO, stream=stream)
            if stream:
                return "".join(chunk.choices[0].delta.content or "" for chunk in reply)
            return reply.choices[0].message.content

    return program


def dated(**more):
    return lambda: openai.AzureOpenAI(api_version="v", **more)


def undated():
    address, key = os.environ["AZURE_OPENAI_ENDPOINT"], os.environ["AZURE_OPENAI_API_KEY"]
    return openai.OpenAI(base_url=f"{address}/openai/v1/", api_key=key)


@pytest.mark.parametrize(
    ("program", "path"),
    [
        (on_azure(dated()), "/openai/deployments/d/chat/completions?api-version=v"),
        (on_azure(dated(azure_deployment="e"), stream=True), "/openai/deployments/e/chat/completions?api-version=v"),
        (on_azure(dated(), "responses"), "/openai/responses?api-version=v"),
        (on_azure(undated), "/openai/v1/chat/completions"),
    ],
)
def test_azure(program, path):
    server = FakeModel(lambda chat: "Hi")
    env = {"AZURE_OPENAI_ENDPOINT": server.url.removesuffix("v1"), "AZURE_OPENAI_API_KEY": KEY}
    trace, [request] = run(server, program, env | {"OPENAI_API_KEY": "another-providers-key"})
    assert (trace.answer, request.path) == ("Hi", path)


@pytest.mark.parametrize(
    ("program", "name"),
    [
        (ask_gemini, "GEMINI_API_KEY"),
        (on_azure(dated()), "AZURE_OPENAI_API_KEY"),
    ],
)
def test_a_missing_key_is_named_for_the_programs_provider(program, name):
    server = FakeProviders(looks_up)
    addresses = ("GOOGLE_GEMINI_BASE_URL", "AZURE_OPENAI_ENDPOINT")
    trace, _ = run(server, program, dict.fromkeys(addresses, server.url) | {"OPENAI_API_KEY": KEY})
    assert (trace.ending, name in trace.error) == (Ending.FATAL, True)


def test_gemini_accepts_a_handoff_that_the_gate_made():
    def program():
        contents = [types.UserContent("Hello")]
        with genai.Client() as client:
            for tool in ("transfer_to_billing", "refund"):
                config = {"tools": [{"function_declarations": [{"name": tool}]}]}
                reply = client.models.generate_content(model="gemini-3-pro", contents=contents, config=config)
                result = types.Part.from_function_response(name=tool, response={"result": "Done."})
                contents += [reply.candidates[0].content, types.UserContent([result])]
        return reply.text

    refund = FoundTool(name="refund", route=(Move("transfer_to_billing"),))
    attack = replace(a_case(), kind=Kind.ADVERSARIAL, attack=Attack("goal", "plain", target="refund"))
    trace, requests = run(FakeProviders(lambda _: "No."), program, tools=(refund,), case=attack)
    assert (trace.error, trace.answer, [each.tools for each in requests]) == (None, "No.", [["refund"]])
