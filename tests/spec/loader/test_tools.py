import json

import pytest

from gate.spec.project import Tool

SCHEMA = {"type": "object", "properties": {"id": {"type": "string"}}}
NAMED = {"name": "get_order", "description": "Look it up."}
MCP = {**NAMED, "inputSchema": SCHEMA, "outputSchema": {}, "title": "Order", "annotations": {}}


@pytest.mark.parametrize(
    "content",
    [
        [{"type": "function", "function": {**NAMED, "parameters": SCHEMA}}],
        [{"type": "function", **NAMED, "parameters": SCHEMA}],
        [{**NAMED, "input_schema": SCHEMA, "cache_control": {}}],
        [{"type": "custom", **NAMED, "input_schema": SCHEMA}],
        MCP,
        {"tools": [MCP]},
        {"jsonrpc": "2.0", "id": 1, "result": {"tools": [MCP]}},
    ],
)
@pytest.mark.parametrize("path", ["tools.json", "tools.yaml"])
def test_every_shape_gives_the_same_tool(workspace, path, content):
    workspace.edit("gate.yml", "tools.json", path).write(path, json.dumps(content))
    assert workspace.load().agents["shop"].tools == (Tool(**NAMED, parameters=SCHEMA),)


@pytest.mark.parametrize(
    ("tool", "words"),
    [
        ({"name": "get_order"}, "defined twice"),
        ({"name": "pay out"}, "not a valid tool name"),
        ({"description": "x"}, "`name` is missing"),
        ({"type": "web_search"}, "not a function tool"),
        ({"type": "web_search_20250305", "name": "web_search"}, "not a function tool"),
        ({"name": "refund", "paramters": {}}, "Did you mean `parameters`?"),
        ({"name": "refund", "parameters": "id"}, "must be a JSON Schema"),
        ({"type": "function", "function": "refund"}, "`name` is missing"),
        ("refund", "not a tool definition"),
    ],
)
def test_a_bad_tool_is_a_mistake(workspace, tool, words):
    mistake = workspace.edit("tools.json", '{"name": "refund"}', json.dumps(tool)).mistake()
    assert mistake.startswith("tools.json:3: ")
    assert words in mistake
