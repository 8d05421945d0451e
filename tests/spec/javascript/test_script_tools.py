import pytest

from gate.core.repository.snapshot import Overlay
from gate.core.run import Place
from gate.spec.javascript.reader import Scripts
from gate.spec.javascript.tools import script_tools, tools_in_scripts
from gate.spec.readers.document import Document
from gate.spec.readers.files import Files
from gate.spec.readers.node import Node

IMPORTS = "import { z } from 'zod'; import { tool, jsonSchema } from 'ai';\n"
ID = "z.object({ id: z.string() })"
BY_ID = {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"], "additionalProperties": False}


def read(code, key=None):
    files = Files(Overlay({"a.ts": (IMPORTS + code).encode()}), "gate.yml")
    tools = script_tools(Scripts(files), "a.ts", key, Node("gate.yml", Document(), files.mistakes, None))
    return tools or [f"{it.path}:{it.line}: {it.message}" for it in files.mistakes]


@pytest.mark.parametrize(
    ("code", "key"),
    [
        (f"export const find = tool({{ description: 'Find.', inputSchema: {ID}, execute: async () => go() }})", None),
        (f"export const find = ({{ session }}) => tool({{ description: 'Find.', parameters: {ID} }})", None),
        (f"const a = tool({{ description: 'Find.', inputSchema: {ID} }}); export const all = {{ find: a }}", None),
        (f"function f(r) {{ const all = {{ find: tool({{ description: 'Find.', inputSchema: {ID} }}) }} }}", "all"),
        (f"const all = [tool({{ name: 'find', description: 'Find.', parameters: {ID} }})]", "all"),
        (f"const a = tool(async () => 1, {{ name: 'find', description: 'Find.', schema: {ID} }})", "a"),
        (f"const find = createTool({{ id: 'find-it', description: 'Find.', inputSchema: {ID} }})", None),
        (
            f"let a=[{{ type: 'function', function: {{ name: 'find', description: 'Find.', parameters: {BY_ID} }} }}]",
            None,
        ),
        (f"const a = {{ name: 'find', description: 'Find.', input_schema: {BY_ID} }}", None),
        (f"const find = tool({{ description: 'Find.', inputSchema: jsonSchema<T>({BY_ID}) }})", None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_each_way_to_define_a_tool(code, key):
    [tool] = read(code.replace("False", "false"), key)
    assert tool.definition["function"] == {"name": "find", "description": "Find.", "parameters": BY_ID}
    assert tool.node([])["function"]["name"].place == Place(path="a.ts", line=2)


@pytest.mark.parametrize(
    ("zod", "schema", "is_required"),
    [
        (
            "z.string().min(1).email().describe('A' + 'b')",
            {"type": "string", "minLength": 1, "format": "email", "description": "Ab"},
            True,
        ),
        (
            "z.coerce.number().int().positive().max(9).default(1)",
            {"type": "integer", "exclusiveMinimum": 0, "maximum": 9, "default": 1},
            False,
        ),
        (
            "z.enum(['a', 'b'] as const).array().optional()",
            {"type": "array", "items": {"type": "string", "enum": ["a", "b"]}},
            False,
        ),
        ("z.literal(1).nullable()", {"anyOf": [{"type": "number", "const": 1}, {"type": "null"}]}, True),
        (f"z.object({{ b: z.any() }}).extend({ID}.shape).omit({{ b: true }}).refine(x => ok(x))", BY_ID, True),
        (f"z.object({{ ...{ID}.shape }})", BY_ID, True),
        (f"{ID}.shape.id.optional()", {"type": "string"}, False),
    ],
)
def test_a_zod_schema_becomes_json_schema(zod, schema, is_required):
    [tool] = read(f"const t = tool({{ inputSchema: z.object({{ a: {zod} }}) }})")
    parameters = tool.definition["function"]["parameters"]
    assert (parameters["properties"], "required" in parameters) == ({"a": schema}, is_required)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("const t = tool({ inputSchema: z.object({\na: z.enum(kinds()) }) })", "`inputSchema` of `t`, in `a`, `kinds`"),
        ("const t = tool({ inputSchema: z.object({\na: z.lazy(() => t) }) })", "in `a`, Zod's `lazy` cannot be read"),
        ("const t = tool({ description: 'A',\ninputSchema: v.object({}) })", "`inputSchema` of `t`, `v.object`"),
        (f"const t = {{ a: tool({{ inputSchema: {ID} }}),\nb: openai.tools.webSearch() }}", "in `b`,"),
        (f"const t = tool({{ inputSchema: {ID} }})\nfunction f() {{ go(tool({{}})) }}", "made inside a function"),
    ],
)
def test_a_part_that_cannot_be_read_is_named(code, words):
    [mistake] = read(code)
    assert mistake.startswith("a.ts:3: the tools of `a.ts` cannot be known")
    assert words in mistake


def test_a_tool_that_another_file_lists_counts_once_under_that_name():
    code = {
        "z.ts": IMPORTS + "export const a = tool({})",
        "all.ts": "import { a } from './z'; export default { find: a }",
    }
    files = Files(Overlay({path: text.encode() for path, text in code.items()}), "gate.yml")
    nodes, _ = tools_in_scripts(files, sorted(code), None, Node("gate.yml", Document(), files.mistakes, None))
    assert [(node.path, node["function"]["name"].value) for node in nodes] == [("z.ts", "find")]
