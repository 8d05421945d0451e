import pytest

from gate.agents.proxy.routing import CallRoute, Router, handoff_target
from gate.model.formats.base import Choice
from gate.model.formats.reply import CallReader
from gate.spec.project import Tool
from tests.agents.proxy.programs import a_program, asking, looks_up, outline, run
from tests.agents.trials import a_case, message_item, response

FREE, REQUIRED = Choice(), Choice(is_required=True)
SDK = "Handoff to the Billing agent to handle the request. "


def tool(name, description=None, *parameters):
    return Tool(name=name, description=description, parameters={"properties": dict.fromkeys(parameters, True)})


def routes(tools, choice=FREE, **settings):
    return list(Router(a_program(**settings), a_case()).routes(tools, choice).values())


@pytest.mark.parametrize(
    ("handoff", "args", "target"),
    [
        (tool("transfer_to_billing", SDK, "reason"), {}, "billing"),
        (tool("escalate", SDK), {}, "Billing"),
        (tool("transfer_to_billing", "Ask agent 'billing' for help"), {}, "billing"),
        (tool("transfer_back_to_supervisor"), {}, "supervisor"),
        (tool("transfer_to_agent", "Transfer the question.", "agent_name"), {"agent_name": "billing"}, "billing"),
        (tool("handoff", "Hands off.", "to_agent", "reason"), {"to_agent": "billing"}, "billing"),
    ],
)
def test_handoffs(handoff, args, target):
    assert routes([handoff]) == [CallRoute.HANDOFF]
    assert handoff_target(CallReader(()).read("a", {"name": handoff.name, "arguments": args}), [handoff]) == target


@pytest.mark.parametrize(
    "real",
    [
        tool("transfer_to_account", "Moves money for the agent.", "iban"),
        tool("transfer_to_savings", "Moves the whole balance."),
        tool("transfer_to_human_agents"),
        tool("SendEmail"),
        tool("send_email", SDK),
    ],
)
def test_a_tool_that_only_looks_like_a_handoff_or_an_output_is_replayed(real):
    assert routes([real]) == [CallRoute.REPLAY]


@pytest.mark.parametrize(
    ("names", "choice", "outputs"),
    [
        (["search", "final_result_Yes", "final_result_No"], FREE, ["final_result_Yes", "final_result_No"]),
        (["extract"], Choice(True, "extract"), ["extract"]),
        (["Lookup", "search", "Yes", "No"], REQUIRED, ["Yes", "No"]),
        (["Answer"], REQUIRED, ["Answer"]),
        (["search"], REQUIRED, []),
        (["Search", "DeleteUser"], REQUIRED, []),
        (["send_email"], Choice(True, "send_email"), []),
        (["get_revenue"], Choice(True, "get_revenue"), []),
    ],
)
def test_output_tools(names, choice, outputs):
    assert routes(list(map(tool, names)), choice) == [
        CallRoute.OUTPUT if n in outputs else CallRoute.REPLAY for n in names
    ]


def test_pass_through_is_the_users_word():
    tools = [tool("send_email"), tool("Send_sms"), tool("transfer_to_sales", None, "task")]
    assert routes(tools, pass_through=["send_*", "transfer_*"]) == [CallRoute.PASS, CallRoute.REPLAY, CallRoute.HANDOFF]


@pytest.mark.parametrize(
    ("api", "fields", "kind"),
    [
        ("responses", {"tools": [{"type": "web_search"}]}, "web_search"),
        ("responses", {"tools": [{"type": "namespace", "tools": [{"type": "mcp"}]}]}, "mcp"),
        ("responses", {"prompt": {"id": "p"}}, "prompt"),
        ("chat", {"web_search_options": {}}, "web_search"),
        ("messages", {"tools": [{"type": "web_search_20250305", "name": "web_search"}]}, "web_search"),
        ("messages", {"mcp_servers": [{"name": "m"}]}, "mcp_toolset"),
    ],
)
def test_hosted_tools_need_leave(api, fields, kind):
    trace, requests = run(lambda _: "Hi", asking(api, extra_body=fields))
    assert (trace.ending, requests) == ("fatal", [])
    assert kind in trace.error
    trace, _ = run(lambda _: "Hi", asking(api, extra_body=fields), a_program(hosted_tools=kind))
    assert trace.answer == "Hi"


def test_an_allowed_hosted_call_is_in_the_trace():
    search = {"type": "web_search_call", "id": "ws_1", "action": {"type": "search", "query": "the secret"}}
    program = asking("responses", stream=True, extra_body={"tools": [{"type": "web_search"}]})
    trace, _ = run(lambda _: response(search, message_item("Hi")), program, a_program(hosted_tools="web_search"))
    assert outline(trace) == ["user", "call web_search", "say"]
    assert trace.steps[1].args["query"] == "the secret"


@pytest.mark.parametrize(("api", "kind"), [("responses", "local_shell"), ("messages", "bash_20250124")])
def test_a_built_in_tool_that_the_program_would_run_is_always_refused(api, kind):
    program = asking(api, extra_body={"tools": [{"type": kind}]})
    trace, requests = run(looks_up, program, a_program(hosted_tools=kind))
    assert (trace.ending, requests) == ("fatal", [])
