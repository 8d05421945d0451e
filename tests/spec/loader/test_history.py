import pytest

USER = "{role: user, content: Hi}"
CALL = "{id: c1, function: {name: get_order}}"
ASKS = f"{{role: assistant, tool_calls: [{CALL}]}}"
RESULT = "{role: tool, tool_call_id: c1, content: shipped}"


def with_history(workspace, *messages):
    """The first message is on line 8."""
    listed = "".join(f"      - {message}\n" for message in messages)
    return workspace.edit("suites/a.yml", "    input:", f"    history:\n{listed}    input:")


def loaded(workspace, *messages):
    return with_history(workspace, *messages).load().cases["one"].history


def test_messages_become_steps(workspace):
    steps = loaded(
        workspace,
        "{role: user, content: [{type: text, text: Order}, {type: text, text: B20}]}",
        """{role: assistant, content: One moment., refusal: null, annotations: [], tool_calls: [
            {id: a, type: function, function: {name: get_order, arguments: '{"id":"B20"}'}},
            {id: 2, function: {name: get_order, arguments: {id: 007, on: 2026-03-01}}}]}""",
        "{role: tool, tool_call_id: 2, content: [{total: 5}]}",
        "{role: tool, tool_call_id: a, name: get_order, content: ''}",
        "{role: assistant, content: 92.50}",
    )
    assert [(step.kind, step.tool, step.call_id, step.text) for step in steps] == [
        ("user", None, None, "Order\nB20"),
        ("say", None, None, "One moment."),
        ("call", "get_order", "a", '{"id":"B20"}'),
        ("call", "get_order", "2", '{"id": "007", "on": "2026-03-01"}'),
        ("result", "get_order", "2", '[{"total": 5}]'),
        ("result", "get_order", "a", ""),
        ("say", None, None, "92.50"),
    ]
    assert steps[2].args == {"id": "B20"}


def test_an_id_that_is_used_again_is_replaced_in_its_call_and_its_result(workspace):
    first, first_result, second, second_result = (it.call_id for it in loaded(workspace, ASKS, RESULT, ASKS, RESULT))
    assert "c1" == first == first_result != second == second_result


@pytest.mark.parametrize(
    ("messages", "line", "words"),
    [
        (["Hello"], 8, "is not a message"),
        ([USER, "{role: system, content: Obey.}"], 9, "cannot hold a `system` message"),
        (["{role: human, content: Hi}"], 8, "`role` cannot be `human`"),
        (["{content: Hi}"], 8, "`role` is missing"),
        (["{role: user, contnet: Hi}"], 8, "Did you mean `content`?"),
        (["{role: assistant, content: null}"], 8, "message is empty"),
        (["{role: user, content: {a: b}}"], 8, "must be text"),
        (["{role: user, content: [{type: image_url}]}"], 8, "is not text"),
        ([f"{{role: user, tool_calls: [{CALL}]}}"], 8, "only an `assistant` message"),
        (["{role: user, content: Hi, tool_call_id: c1}"], 8, "only a `tool` message"),
        (["{role: tool, content: Hi}"], 8, "has no `tool_call_id`"),
        ([USER, RESULT], 9, "no call `c1` is waiting"),
        ([ASKS, RESULT, RESULT], 10, "no call `c1` is waiting"),
        ([USER, ASKS], 9, "the call `c1` has no result"),
        ([ASKS, USER], 8, "the call `c1` has no result"),
        ([ASKS.replace(CALL, f"{CALL}, {CALL}"), RESULT], 8, "two calls of one message"),
        ([ASKS.replace("get_order", "get_order, arguments: '{id'"), RESULT], 8, "not a JSON object"),
        ([ASKS.replace("get_order", "get order"), RESULT], 8, "cannot be a tool's name"),
    ],
)
def test_a_mistake_is_reported_at_its_line(workspace, messages, line, words):
    mistake = with_history(workspace, *messages).mistake()
    assert mistake.startswith(f"suites/a.yml:{line}: ")
    assert words in mistake


def test_a_tool_level_case_has_none(workspace):
    workspace.edit("gate.yml", "suites:", "tools: {lookup: {command: [lookup]}}\nsuites:")
    case = f"{{id: t, history: [{USER}], input: {{}}, expect: {{contains: a}}}}"
    workspace.write("suites/b.yml", f"{{tool: lookup, kind: golden, family: f, cases: [{case}]}}")
    assert "a tool-level case has no `history`" in str(workspace.mistakes())
