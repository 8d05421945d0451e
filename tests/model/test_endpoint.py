import gc
import gzip
import socketserver
import subprocess
import sys
import threading

import pytest

from gate.core.trace import Ending
from gate.model.endpoint import Address
from gate.model.settings import Model, missing_key
from tests.agents.trials import a_case, an_agent, completion, run, run_all
from tests.fakes.model import KEY, FakeModel, Raw, error


def once(env, **model):
    return run_all(env, [(an_agent(**model), a_case())])[0]


@pytest.mark.parametrize(
    ("base", "settings", "path", "header"),
    [
        ("/v1/", {}, "/v1/chat/completions", "authorization"),
        ("/v1?team=a", {}, "/v1/chat/completions?team=a", "authorization"),
        ("/openai/v1", {"api": "responses"}, "/openai/v1/responses", "authorization"),
        ("/openai/v1", {"azure_api_version": "v"}, "/openai/v1/chat/completions?api-version=v", "authorization"),
        ("/", {"azure_api_version": "v"}, "/openai/deployments/m/chat/completions?api-version=v", "api-key"),
        (
            "/openai/deployments/m",
            {"azure_api_version": "v", "api": "responses"},
            "/openai/responses?api-version=v",
            "api-key",
        ),
    ],
)
def test_each_style_of_address(base, settings, path, header):
    with FakeModel(lambda chat: "Hi") as model:
        url = model.url.removesuffix("/v1") + base
        trace = once(
            {"MY_KEY": f" {KEY}\n", "OPENAI_CUSTOM_HEADERS": "Authorization: other"},
            base_url=url,
            api_key_env="MY_KEY",
            **settings,
        )
    [request] = model.requests
    assert (trace.answer, request.path) == ("Hi", path)
    assert [name for name, value in request.headers.items() if KEY in value] == [header]
    assert request.headers.get("authorization") != "other"


def test_settings_come_from_the_given_environment_only(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_BASE_URL", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Other: ambient\nAuthorization: ambient\nx-team: ambient")
    with FakeModel(lambda chat: "Hi") as model:
        trace = once(model.env | {"OPENAI_PROJECT_ID": "p1", "OPENAI_CUSTOM_HEADERS": "X-Team: t1"})
    headers = model.requests[0].headers
    assert (trace.answer, headers["openai-project"], headers["x-team"]) == ("Hi", "p1", "t1")
    assert "ambient" not in str(headers)


def test_a_blank_address_means_openai():
    address = Address.of(Model(name="m"), {"OPENAI_API_KEY": KEY, "OPENAI_BASE_URL": ""})
    assert address.url == "https://api.openai.com/v1"
    assert KEY not in repr(address)


@pytest.mark.parametrize(
    ("env", "settings", "words"),
    [
        ({"OPENAI_API_KEY": " "}, {}, "OPENAI_API_KEY is not set"),
        ({"OPENAI_API_KEY": "sk-é"}, {}, "outside ASCII"),
        ({"OPENAI_API_KEY": "sk\nmore"}, {}, "line break"),
        ({"OPENAI_BASE_URL": "models/v1"}, {}, "not an http or https URL"),
        ({}, {"base_url": "http://[/v1"}, "not an http or https URL"),
        ({"OPENAI_BASE_URL": ""}, {"azure_api_version": "v"}, "needs an address"),
    ],
)
def test_unusable_settings_are_fatal_before_any_request(env, settings, words):
    with FakeModel(lambda chat: "Hi") as model:
        trace = once(model.env | env, **settings)
    assert (trace.ending, model.requests) == (Ending.FATAL, [])
    assert words in trace.error


@pytest.mark.parametrize(
    ("proxy", "ending", "words"),
    [
        ("socks5://127.0.0.1:{}", Ending.ERROR, "connection to the model failed"),
        ("127.0.0.1:99999", Ending.FATAL, "port"),
    ],
)
@pytest.mark.filterwarnings("ignore::ResourceWarning")  # httpcore does not close the socket of a failed handshake.
def test_a_broken_proxy_ends_the_trial_with_a_message(monkeypatch, proxy, ending, words):
    class Junk(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(100)
            self.request.sendall(b"junk")

    with socketserver.TCPServer(("127.0.0.1", 0), Junk) as server, FakeModel(lambda chat: "Hi") as model:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("http_proxy", proxy.format(server.server_address[1]))
        monkeypatch.setenv("no_proxy", "")
        try:
            trace = once(model.env)
        finally:
            server.shutdown()
            gc.collect()
    assert (trace.ending, words in trace.error, model.requests) == (ending, True, [])


def test_missing_key_names_the_variable():
    model = Model(name="m", api_key_env="K")
    assert [missing_key(model, env) for env in ({}, {"K": " \n"}, {"K": "k"})] == ["K", "K", None]


def test_importing_the_runner_does_not_import_an_http_client():
    code = "import sys, gate.agents.runner; print({'openai', 'httpx2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_wrong_key_is_not_quoted():
    with FakeModel(lambda chat: "Hi") as model:
        trace = once(model.env | {"OPENAI_API_KEY": "x"})
    assert trace.ending is Ending.FATAL
    assert "provided: [redacted]" in trace.error


@pytest.mark.parametrize(
    "reply",
    [error(400, "a " * 192 + KEY), Raw(200, f"<p>{KEY}</p>"), Raw(500, {"sent": KEY}), Raw(302, "", {"Location": KEY})],
)
def test_no_part_of_the_key_reaches_an_error(reply):
    trace, _ = run(lambda chat: reply)
    assert KEY[:8] not in trace.error


def test_a_long_page_is_quoted_in_part():
    trace, _ = run(lambda chat: Raw(400, "x" * 500_000))
    assert "xxxx" in trace.error
    assert len(trace.error) < 600


def test_a_redirect_is_not_followed():
    with FakeModel(lambda chat: "Hi") as elsewhere:
        redirect = Raw(307, "", {"Location": f"{elsewhere.url}/chat/completions"})
        trace, _ = run(lambda chat: redirect, an_agent(azure_api_version="v"))
    assert (trace.ending, elsewhere.requests) == (Ending.FATAL, [])
    assert elsewhere.url in trace.error


@pytest.mark.parametrize(
    "reply",
    [
        Raw(200, "x" * 5000, {"Content-Length": 10**12}),
        Raw(200, gzip.compress(b" " * 200_000), {"Content-Encoding": "gzip"}),
    ],
)
def test_reading_stops_at_the_size_limit(reply):
    trace, requests = run(lambda chat: reply, an_agent(limits={"reply_bytes": 1000, "seconds": 5}))
    assert (trace.ending, len(requests)) == (Ending.ERROR, 1)
    assert "`limits.reply_bytes`" in trace.error


def test_an_endless_error_reply_is_not_read_to_its_end():
    trace, _ = run(lambda chat: Raw(400, "x " * 50_000, {"Content-Length": 10**12}), an_agent(limits={"seconds": 5}))
    assert "answered 400" in trace.error


def test_requests_at_once_have_a_connection_each_and_later_ones_use_those_again():
    all_four = threading.Barrier(4, timeout=30)

    def script(chat):
        all_four.wait()
        return "Yes."

    with FakeModel(script) as model:
        traces = run_all(model.env, [(an_agent(), a_case())] * 12, concurrency=4)
    assert ([trace.answer for trace in traces], len(model.connections)) == (["Yes."] * 12, 4)


def test_another_endpoint_needs_no_key_and_is_closed():
    events = []

    class Canned:
        def __init__(self, model):
            events.append(model.name)

        async def post(self, path, body, limits):
            return completion(content=path).body

        async def close(self):
            events.append("closed")

    traces = run_all({}, [(an_agent(), a_case())] * 2, connect=Canned)
    assert ([trace.answer for trace in traces], events) == (["/chat/completions"] * 2, ["m", "closed"])
