"""GitHub's published description of its API, which the fake's replies are checked against."""

from tests.fakes.published import kept


def description():
    """None when it has not been fetched."""
    return kept("github-description.json")


def faults(verb, template, query, sent, status, reply):
    """Where one exchange departs from the description."""
    if description() is None:
        return []
    operation = description()["paths"][template][verb.lower()]
    known = {_resolved(parameter)["name"] for parameter in operation.get("parameters", [])}
    found = [f"unknown parameter {name}" for name in query if name not in known]
    if sent is not None:
        found += _against(operation["requestBody"], sent)
    if str(status) in operation["responses"]:
        found += _against(operation["responses"][str(status)], reply)
    elif status < 400:
        found.append(f"undescribed status {status}")
    else:  # Any operation can be refused, whether or not it says so.
        found += _errors({"$ref": "#/components/schemas/basic-error"}, reply)
    return [f"{verb} {template}: {fault}" for fault in found]


def _against(message, value):
    content = _resolved(message).get("content", {}).get("application/json")
    return _errors(content["schema"], value) if content else []


def _errors(schema, value):
    from jsonschema import Draft7Validator

    validator = Draft7Validator({"allOf": [schema], "components": description()["components"]})
    return [f"{error.json_path}: {error.message[:200]}" for error in validator.iter_errors(value)]


def _resolved(node):
    if "$ref" not in node:
        return node
    kind, name = node["$ref"].split("/")[-2:]
    return description()["components"][kind][name]


def _keep(node, source, components):
    """The node as JSON Schema reads it, with everything that it refers to copied into `components`."""
    if isinstance(node, list):
        return [_keep(item, source, components) for item in node]
    if not isinstance(node, dict):
        return node
    if isinstance(node.get("$ref"), str):
        kind, name = node["$ref"].split("/")[-2:]
        if name not in components.setdefault(kind, {}):
            components[kind][name] = {}  # Marks it as taken, since schemas refer to each other.
            components[kind][name] = _keep(source[kind][name], source, components)
    kept = {key: _keep(value, source, components) for key, value in node.items() if key not in ("example", "examples")}
    return {"anyOf": [kept, {"type": "null"}]} if node.get("nullable") is True else kept


def served_part(whole):
    """The operations that the fake serves, out of 13 MB."""
    from tests.fakes.github.api import OPERATIONS

    part = {"paths": {}, "components": {}}
    for verb, template in OPERATIONS:
        operation = _keep(whole["paths"][template][verb.lower()], whole["components"], part["components"])
        part["paths"].setdefault(template, {})[verb.lower()] = operation
    return part
