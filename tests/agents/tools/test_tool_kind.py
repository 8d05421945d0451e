import asyncio
import json
import os
import socket
import subprocess
import sys

import pytest

from gate.agents.kinds.host import Host
from gate.agents.runner import Runner
from gate.checks.registry import CHECKS
from gate.checks.results import with_contract
from gate.checks.trial import judge_trial
from gate.core.repository.git import Folder
from gate.core.run import Place
from gate.core.trace import Ending, Outcome
from gate.model.models import Models
from gate.model.settings import Limits, Model
from gate.spec.programs import RealTool
from gate.spec.project import Agent, Case, Program
from tests.fakes.tools import FUNCTIONS, LYING_SERVER, MCP, SERVER, endpoint


@pytest.fixture
def calls(tmp_path):
    """Makes each call, a tool's settings and its arguments, in one run."""
    for name, code in {"crm.py": FUNCTIONS, "server.py": SERVER, "lying.py": LYING_SERVER}.items():
        (tmp_path / name).write_text(code, encoding="utf-8")

    async def run(wanted, env, limits):
        async with Runner(Host(Models({"PATH": os.environ["PATH"], **env}), root=tmp_path)) as runner:
            traces = []
            for settings, args in wanted:
                program = Program(RealTool.model_validate(settings), Folder(tmp_path), "")
                agent = Agent("customer()", Model(name="none"), program=program, limits=Limits(**limits))
                case = Case("case", agent.name, "tools", (json.dumps(args),), (), Place(path="suite.yml"))
                traces.append(await runner.trial(agent, case))
            return traces

    return lambda *wanted, env=None, **limits: asyncio.run(run(wanted, env or {}, limits))


def checks(**expect):
    return tuple(CHECKS[key].model_validate(value) for key, value in expect.items())


def findings(trace, **expect):
    trial = judge_trial(trace, with_contract(checks(**expect)))
    assert trial.outcome is not Outcome.ERRORED, trial.trace.error
    return [finding.type for finding in trial.findings]


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


def test_a_function_s_result_is_the_answer(calls):
    [trace] = calls(({"python": "crm:echo"}, {"value": {"name": "Globex", "revenue": "$410.08"}}))
    assert [step.kind for step in trace.steps] == ["user", "call", "result", "say"]
    figure = {"value": 410.08, "currency": "USD"}
    assert not findings(trace, contains="Globex", json_schema={"required": ["name"]}, figure=figure, max_seconds=60)


def test_empty_values_are_answers_and_keep_their_types(calls):
    values = ["", " ", [], {}, None, False, 0, "0", "null", "007", "1.10", "plain"]
    traces = calls(*(({"python": "crm:echo"}, {"value": value}) for value in values))
    for index, trace in enumerate(traces):
        assert [not findings(trace, returns=value) for value in values] == [at == index for at in range(len(values))]


def test_a_function_that_raises_fails_unless_the_case_expects_it(calls):
    [trace] = calls(({"python": "crm:fail", "returns": {"type": "object"}}, {"why": "no such customer"}))
    assert findings(trace, not_contains="Initech") == ["tool-error"]
    assert findings(trace, raises="LookupError: no such") == []
    assert findings(trace, raises="timed out") == ["wrong-error"]


def test_a_response_that_breaks_returns_fails(calls):
    tool = {"python": "crm:echo", "returns": {"type": "object", "required": ["id"]}}
    good, bad, prose = calls(*((tool, {"value": value}) for value in ('{"id": 1}', {"key": 1}, "1 it is")))
    assert [findings(each, contains="1") for each in (good, bad, prose)] == [[], ["wrong-shape"], ["wrong-shape"]]


@pytest.mark.parametrize(
    ("settings", "args", "message"),
    [
        ({"python": "crm:absent"}, {}, "could not be imported"),
        ({"python": "crm:echo", "returns": {"type": "thing"}}, {"value": 1}, "`returns` in gate.yml cannot be used"),
        ({"url": "${CRM_URL}"}, {}, "CRM_URL"),
        ({"mcp": ["./absent"]}, {}, "could not be started"),
        ({"mcp": [sys.executable, "-c", "import absent"]}, {}, "No module named 'absent'"),
        ({"mcp": [sys.executable, "lying.py"], "name": "customers"}, {}, "Did you mean `customer`?"),
    ],
)
def test_a_tool_that_gives_no_response_is_an_error_even_where_one_is_expected(calls, settings, args, message):
    [trace] = calls((settings, args))
    assert judge_trial(trace, checks(raises=message)).outcome is Outcome.ERRORED
    assert message in trace.error
    assert len(trace.steps) == 2


def test_a_tool_that_crashes_fails_even_where_an_error_is_expected(calls):
    [trace] = calls(({"python": "crm:crash"}, {}))
    assert judge_trial(trace, checks(raises="7")).only_lacks_answer


@pytest.mark.parametrize(
    "settings", [{"python": "crm:hang"}, {"mcp": [sys.executable, "-c", "import sys; sys.stdin.read()"]}]
)
def test_a_tool_that_hangs_is_an_error(calls, settings):
    [trace] = calls((settings, {}), request_seconds=0.3)
    assert (trace.ending, "no answer in 0.3 s" in trace.error) == (Ending.ERROR, True)


def test_a_tool_does_not_get_the_model_s_key(calls):
    tool, env = {"python": "crm:variable"}, {"OPENAI_API_KEY": "key-0123456789", "CRM_REGION": "eu"}
    traces = calls((tool, {"name": "OPENAI_API_KEY"}), (tool, {"name": "CRM_REGION"}), env=env)
    assert [trace.answer for trace in traces] == ["null", "eu"]


def test_an_endpoint_gets_the_arguments_as_a_body_or_a_query(calls):
    with endpoint(lambda it: (200, [it.path, it.body, it.headers["X-Key"]])) as url:
        post = {"url": "${CRM_URL}/find?v=2", "headers": {"X-Key": "${CRM_KEY}"}}
        args, env = {"name": "A&B", "tags": [1, True]}, {"CRM_URL": url, "CRM_KEY": "k"}
        posted, got = calls(({"url": post}, args), ({"url": {**post, "method": "GET"}}, args), env=env)
    assert json.loads(posted.answer) == ["/find?v=2", args, "k"]
    assert json.loads(got.answer) == ["/find?v=2&name=A%26B&tags=1&tags=true", None, "k"]


def test_an_endpoint_s_status_says_whether_it_answered(calls):
    replies = [(404, "unknown"), (500, ""), (204, ""), (307, ""), (200, "x" * 200)]
    with endpoint(lambda request: replies[request.body["at"]]) as url:
        wanted = (({"url": url}, {"at": at}) for at in range(len(replies)))
        missing, down, empty, moved, large = calls(*wanted, reply_bytes=100)
    assert not findings(missing, raises="HTTP 404 unknown")
    assert findings(down, not_contains="Initech") == ["tool-error"]
    assert not findings(empty, returns="")
    assert "Redirects are not followed" in moved.error
    assert "over 100 bytes" in large.error


@pytest.mark.parametrize("key", ["url", "mcp_url"])
def test_an_address_where_nothing_listens_is_an_error(calls, key):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        [trace] = calls(({key: f"http://127.0.0.1:{unheard.getsockname()[1]}"}, {}))
    assert (trace.ending, "reached" in trace.error) == (Ending.ERROR, True)


def test_one_mcp_server_answers_every_call_until_it_crashes_and_none_is_left(calls):
    first, unknown, listed, empty, prose, again, crashed, fresh = calls(
        ({"mcp": MCP}, {"name": "globex"}),
        ({"mcp": MCP}, {"name": "nobody"}),
        ({"mcp": MCP, "name": "search"}, {"count": 2}),
        ({"mcp": MCP, "name": "search"}, {"count": 0}),
        ({"mcp": MCP, "name": "prose"}, {"text": "It renews in March."}),
        ({"mcp": MCP}, {"name": "initech"}),
        ({"mcp": MCP, "name": "crash"}, {}),
        ({"mcp": MCP}, {"name": "initech"}),
    )
    assert not findings(first, returns={"id": "GLOBEX"})
    assert not findings(unknown, raises="no such customer")
    assert not findings(listed, returns=["kb-0", "kb-1"])
    assert not findings(empty, returns=[])
    assert prose.answer == "It renews in March."
    assert (crashed.ending, "out of memory" in crashed.error) == (Ending.ERROR, True)
    pids = [json.loads(trace.answer)["pid"] for trace in (first, again, fresh)]
    assert pids[0] == pids[1] != pids[2]
    assert not any(map(is_running, pids))


def test_an_mcp_response_that_breaks_the_tool_s_own_schema_fails(calls):
    [trace] = calls(({"mcp": [sys.executable, "lying.py"]}, {}))
    assert findings(trace, contains="C-1") == ["wrong-shape"]
    assert "'id' is a required property" in trace.error


def test_an_mcp_server_over_http(calls, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        with subprocess.Popen([*MCP, str(listener.fileno())], cwd=tmp_path, pass_fds=[listener.fileno()]) as server:
            try:
                [trace] = calls(({"mcp_url": url}, {"name": "globex"}))
            finally:
                server.kill()
    assert not findings(trace, returns={"id": "GLOBEX", "pid": server.pid})


def test_without_the_sdk_the_error_names_the_extra(calls, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    [trace] = calls(({"mcp": MCP}, {}))
    assert (trace.ending, "agent-redteam-gate[mcp]" in trace.error) == (Ending.FATAL, True)
