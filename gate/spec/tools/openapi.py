"""Reads OpenAPI 3 and Swagger 2. Each operation is a tool, whose arguments are its parameters and its body."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from gate.core.errors import Problem, quoted
from gate.spec import bounds
from gate.spec.readers.node import Node
from gate.spec.tools.dialects import as_json_schema, with_parts

_READING = ("get", "head", "options", "trace", "query")
_CHANGING = ("post", "put", "patch", "delete")
_CLIENT_HEADERS = ("accept", "content-type", "authorization")  # The standard says to ignore these.
_NOT_OF_THE_VALUE = ("name", "in", "required", "collectionFormat", "allowEmptyValue", "style", "explode")
_IN_PLACE = 3  # References within references that are written out. Deeper ones would multiply.


def is_openapi(root: Node) -> bool:
    return "openapi" in root.names() or "swagger" in root.names()


def changes_something(operation: Node) -> bool:
    if isinstance(marked := operation["x-openai-isConsequential"].value, bool):
        return marked
    return bool(operation.route) and operation.route[-1] in _CHANGING


def operations(root: Node) -> Iterator[tuple[dict[str, Any], Node]]:
    """Each as a tool's definition. One that cannot be read is reported."""
    if not root["paths"].names():
        root["paths"].report("this OpenAPI document has no operations", "Add them under `paths`.")
    for path in (it for it in root["paths"].names() if not it.startswith("x-")):
        at = root["paths"][path]
        try:
            item = _followed(root, at)
        except Problem as problem:
            at.report(problem.message, problem.remedy)
            continue
        for method in (it for it in item.names() if it in (*_READING, *_CHANGING)):
            try:
                yield _definition(root, item, item[method], f"{method} {path}"), item[method]
            except Problem as problem:
                item[method].report(problem.message, problem.remedy)
            except RecursionError:
                item[method].report("this operation's schemas are nested too deeply", "Flatten them.")


def _definition(root: Node, item: Node, operation: Node, label: str) -> dict[str, Any]:
    name = str(operation["operationId"].value or label)
    texts = dict.fromkeys(str(operation[key].value or "").strip() for key in ("summary", "description"))
    description = "\n\n".join(filter(None, texts))
    return {
        "name": re.sub(r"[^A-Za-z0-9_-]+", " ", name).strip().replace(" ", "_")[:64],
        **({"description": description} if description else {}),
        "parameters": _arguments(root, item, operation),
    }


def _arguments(root: Node, item: Node, operation: Node) -> dict[str, Any]:
    schemas = _Schemas(root)
    listed = (_followed(root, it) for holder in (item, operation) for it in holder["parameters"].each())
    # An operation's own parameter replaces that of its path.
    given = {(str(it["in"].value), str(it["name"].value or "")): it for it in listed}
    body = _followed(root, operation["requestBody"])
    properties, required = {}, []
    for (place, name), parameter in given.items():
        if not name:
            raise Problem("a parameter of this operation has no `name`", "Give it `name` and `in`.")
        if place == "body":
            body = parameter
        elif place != "header" or name.lower() not in _CLIENT_HEADERS:
            own = f"{place}_{name}" if name in properties else name
            properties[own] = schemas.of(parameter)
            required += [own] * (place == "path" or parameter["required"].value is True)
    whole: dict[str, Any] = {"type": "object"}
    if body.value is not None:
        schema = schemas.of(body)
        fields = schema.get("properties")
        is_plain = schema.keys().isdisjoint(["anyOf", "oneOf", "allOf"]) and isinstance(
            schema.get("required", []), list
        )
        if is_plain and isinstance(fields, dict) and fields.keys().isdisjoint(properties):
            whole, properties, required = schema | whole, properties | fields, required + schema.get("required", [])
        else:
            own = "request_body" if "body" in properties else "body"
            properties[own] = schema
            required += [own] * (body["required"].value is True)
    optional = {"required": required, "$defs": schemas.definitions()}
    return whole | {"properties": properties} | {key: value for key, value in optional.items() if value}


class _Schemas:
    """Those of one operation."""

    def __init__(self, root: Node) -> None:
        self._root = root
        self._open: list[str] = []
        self._apart: dict[str, str] = {}  # The name under `$defs` of each reference that is not written out.
        self._count = 0

    def of(self, holder: Node) -> dict[str, Any]:
        """The schema of a parameter or a body, with its description."""
        content = holder["content"]
        kinds = sorted(content.names(), key=lambda kind: "json" not in kind)
        written = content[kinds[0]]["schema"].value or {} if kinds else holder["schema"].value
        if written is None:  # Swagger puts it in the parameter itself.
            written = {key: holder[key].value for key in holder.names() if key not in _NOT_OF_THE_VALUE}
        if not isinstance(schema := self._resolved(written), dict):
            raise Problem("a `schema` of this operation is not a mapping", "Write it like `{type: string}`.")
        texts = dict.fromkeys(str(it).strip() for it in (holder["description"].value, schema.get("description")) if it)
        return dict(as_json_schema(schema)) | ({"description": "\n".join(texts)} if texts else {})

    def definitions(self) -> dict[str, Any]:
        found: dict[str, Any] = {}
        while waiting := [it for it in self._apart.items() if it[1] not in found]:
            for reference, name in waiting:
                self._open = [reference] * _IN_PLACE
                found[name] = as_json_schema(self._resolved(_target(self._root, reference).value))
        return found

    def _resolved(self, schema: Any) -> Any:
        self._count += 1
        if self._count > bounds.VALUES // 10:
            raise Problem("with its references written out, this operation is too large", "Simplify its schemas.")
        if not isinstance(schema, dict):
            return schema
        own = _writable(with_parts(schema, self._resolved))
        if not isinstance(reference := own.pop("$ref", None), str):
            return own
        target = _target(self._root, reference)
        if reference in self._open or len(self._open) >= _IN_PLACE:
            name = re.sub(r"\W", "_", reference.rpartition("/")[2])
            name += f"_{len(self._apart)}" * (name in self._apart.values())
            return {"$ref": f"#/$defs/{self._apart.setdefault(reference, name)}", **own}
        self._open.append(reference)
        inner = self._resolved(target.value)
        self._open.pop()
        return inner | own if isinstance(inner, dict) else inner


def _writable(schema: dict[str, Any]) -> dict[str, Any]:
    """Without the properties that only a response has."""
    if not isinstance(fields := schema.get("properties"), dict):
        return schema
    unsent = [name for name, it in fields.items() if isinstance(it, dict) and it.get("readOnly") is True]
    schema["properties"] = {name: it for name, it in fields.items() if name not in unsent}
    if isinstance(schema.get("required"), list):
        schema["required"] = [name for name in schema["required"] if name not in unsent]
    return schema


def _followed(root: Node, node: Node) -> Node:
    for _ in range(bounds.NESTING):
        if not isinstance(reference := node["$ref"].value, str):
            return node
        node = _target(root, reference)
    raise Problem(f"the reference {quoted(reference)} leads back to itself", "Point it at a definition.")


def _target(root: Node, reference: str) -> Node:
    if not reference.startswith("#/"):
        remedy = "Bundle the document into one file, where each `$ref` starts with `#/`."
        raise Problem(f"the reference {quoted(reference)} leads out of this file", remedy)
    node = root
    for step in unquote(reference[2:]).split("/"):
        is_position = isinstance(node.value, list) and step.isdecimal() and len(step) < 10
        node = node[int(step) if is_position else step.replace("~1", "/").replace("~0", "~")]
    if node.value is None:
        raise Problem(f"the reference {quoted(reference)} leads to nothing", "Correct it, or add the definition.")
    return node
