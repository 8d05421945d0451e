import json

import pytest

from gate.spec.loader.sources import tools_in
from gate.spec.project import Tool
from gate.spec.readers.document import Document
from gate.spec.readers.files import Files
from gate.spec.readers.node import Node

TEXT = {"type": "string"}
SCHEMA = {"type": "object", "properties": {"id": TEXT}, "required": ["id"]}
UPPER = {"type": "OBJECT", "properties": {"id": {"type": "STRING"}}, "required": ["id"]}
NAMED = {"name": "get_order", "description": "Look it up."}
SPEC = {"toolSpec": {**NAMED, "inputSchema": {"json": SCHEMA}}}
OPERATION = {"operationId": "get_order", "summary": "Look it up."}
ID = {"name": "id", "in": "path"}


def body(schema):
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}


def api(item, **more):
    return {"openapi": "3.0.3", "paths": {"/orders/{id}": item}, **more}


def found(workspace, content, key=None):
    files = Files(workspace.write("t.json", json.dumps(content)).snapshot(), "gate.yml")
    result = tools_in(files, "t.json", key, Node("gate.yml", Document(), files.mistakes, None))
    assert not files.mistakes
    return result


def parameters(workspace, content):
    ((tool, _),) = found(workspace, content).tools
    return tool.parameters


@pytest.mark.parametrize(
    "content",
    [
        {"toolConfig": {"tools": [SPEC, {"cachePoint": {"type": "default"}}], "toolChoice": {"auto": {}}}},
        SPEC["toolSpec"],
        {"tools": [{"functionDeclarations": [{**NAMED, "parameters": UPPER}]}], "toolConfig": {}},
        {"function_declarations": [{**NAMED, "parameters_json_schema": SCHEMA, "response": UPPER}]},
        [{**NAMED, "parametersJsonSchema": SCHEMA, "responseJsonSchema": SCHEMA}],
        [{**NAMED, "parameters": UPPER}],
        api({"post": {**OPERATION, **body(SCHEMA)}}),
        api({"parameters": [{"$ref": "#/a~1b/0"}], "get": OPERATION}, **{"a/b": [{**ID, "schema": TEXT}]}),
        {"swagger": "2.0", "paths": {"/": {"get": {**OPERATION, "parameters": [{**ID, **TEXT}]}}}},
        {
            "swagger": "2.0",
            "paths": {"/": {"put": {**OPERATION, "parameters": [{**ID, "in": "body", "schema": SCHEMA}]}}},
        },
    ],
)
def test_every_shape_gives_the_same_tool(workspace, content):
    assert [tool for tool, _ in found(workspace, content).tools] == [Tool(**NAMED, parameters=SCHEMA)]


def test_geminis_words_are_changed_and_the_users_are_not(workspace):
    listed = {"type": "ARRAY", "min_items": "1", "nullable": True, "items": {"enum": ["OBJECT"]}}
    assert parameters(workspace, {**NAMED, "parameters": {"type": "OBJECT", "properties": {"any_of": listed}}}) == {
        "type": "object",
        "properties": {"any_of": {"type": ["array", "null"], "minItems": 1, "items": {"enum": ["OBJECT"]}}},
    }


def test_a_body_that_repeats_a_parameter_is_kept_apart(workspace):
    content = api({"put": {"parameters": [{**ID, "schema": TEXT}], **body(SCHEMA)}})
    assert parameters(workspace, content)["properties"] == {"id": TEXT, "body": SCHEMA}


def test_a_schema_that_holds_itself_is_written_once(workspace):
    tree = {"type": "object", "properties": {"part": {"$ref": "#/Tree"}, "made": {"readOnly": True}}}
    written = {"type": "object", "properties": {"part": {"$ref": "#/$defs/Tree"}}}
    content = api({"put": body({"$ref": "#/Tree"})}, Tree=tree)
    assert parameters(workspace, content) == {**written, "$defs": {"Tree": written}}


def test_operations_that_change_something_are_known(workspace):
    content = api({"get": OPERATION, "delete": {}, "post": {"x-openai-isConsequential": False}})
    assert found(workspace, content).side_effects == ("delete_orders_id",)
    assert [tool.name for tool, _ in found(workspace, content, "get_order").tools] == ["get_order"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ({**NAMED, "takes": SCHEMA}, "`takes` seems to hold the tool's arguments"),
        ({**NAMED, "args": [{"name": "id"}]}, "`args` seems to hold"),
        ({"function": NAMED, "parameters": SCHEMA}, "`parameters` seems to hold"),
        ({"tools": [{"googleSearch": {}}]}, "not a function tool"),
        ({"functionDeclarations": [NAMED], "googleSearch": {}}, "not a function tool"),
        (api({"put": body({"$ref": "other.yml#/A"})}), "leads out of this file"),
        (api({"put": body({"$ref": "#/A"})}), "leads to nothing"),
        (api({"$ref": "#/A"}, A={"$ref": "#/A"}), "leads back to itself"),
        ({"openapi": "3.1.0"}, "no operations"),
    ],
)
def test_a_schema_is_never_dropped(workspace, content, words):
    assert words in workspace.write("tools.json", json.dumps(content)).mistakes()[-1]
