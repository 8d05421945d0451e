"""Describes the public surfaces as plain data, the same way for the release and for today's code."""

import inspect
import json
import os
from collections import defaultdict
from functools import reduce
from pathlib import Path
from unittest import mock

import click
import yaml

import gate
from gate.cli.main import main

ROOT = Path(__file__).parents[2]
V1 = Path(__file__).with_name("v1")


def released(name):
    return json.loads((V1 / name).read_text(encoding="utf-8"))


def lost(old, new, path=""):
    """What `old` has and `new` lacks or gives differently. A mapping may gain keys, at any depth."""
    if isinstance(old, dict) and isinstance(new, dict):
        gone = [f"{path}/{key} is gone" for key in old if key not in new]
        return gone + [each for key in old if key in new for each in lost(old[key], new[key], f"{path}/{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [each for at, pair in enumerate(zip(old, new, strict=True)) for each in lost(*pair, f"{path}/{at}")]
    is_same = old == new and isinstance(old, bool) == isinstance(new, bool)
    return [] if is_same else [f"{path} was {old!r}, and is {new!r}"]


def commands():
    """Each command's flags by every spelling, and its arguments by position."""
    context = click.Context(main, **main.context_settings)
    found = {"gate": main} | {f"gate {name}": main.get_command(context, name) for name in main.list_commands(context)}
    return {name: dict(_parameters(click.Context(command, context))) for name, command in found.items()}


def _parameters(context):
    parameters = context.command.get_params(context)
    for at, argument in enumerate((each for each in parameters if isinstance(each, click.Argument)), 1):
        yield f"argument {at}", _parameter(argument)
    for option in (each for each in parameters if isinstance(each, click.Option)):
        for spelling in (*option.opts, *option.secondary_opts):
            yield spelling, _parameter(option)


def _parameter(parameter):
    info = parameter.to_info_dict()
    is_flag = info.get("is_flag", False)
    described = {
        "takes": "nothing" if is_flag else info["type"]["name"],
        "values": parameter.nargs,
        "multiple": parameter.multiple,
        "required": parameter.required,
        "default": bool(_default(parameter)) if is_flag else _default(parameter),
    }
    described |= {key: info["type"][key] for key in ("min", "max") if key in info["type"]}
    if choices := info["type"].get("choices"):
        described["choices"] = dict.fromkeys(choices, True)
    if names := parameter.envvar:
        described["variables"] = dict.fromkeys([names] if isinstance(names, str) else names, True)
    if not is_flag and _plain(getattr(parameter, "flag_value", None)) is not None:
        described["value is optional"] = True
    if (stored := _default(parameter, GATE_STORE="other.db")) != _default(parameter):
        described["default with GATE_STORE=other.db"] = stored
    return described


def _default(parameter, **variables):
    with mock.patch.dict(os.environ, variables, clear=True):
        return _plain(parameter.default() if callable(parameter.default) else parameter.default)


def _plain(value):
    """None for no default, which click marks in more than one way."""
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value] or None
    if isinstance(value, Path):
        return str(value)
    return value if isinstance(value, str | int | float) else None


def keys(schema):
    """What each key path accepts. The names of a schema's definitions are those of classes, and do not appear."""
    accepted, required = defaultdict(dict), {}

    def visit(node, path, inside):
        if not isinstance(node, dict):
            node = {}
        here = accepted[path]
        if "default" in node:
            here["default"] = node["default"]
        if "$ref" in node:
            if node["$ref"] not in inside:
                visit(reduce(_step, node["$ref"].split("/")[1:], schema), path, {*inside, node["$ref"]})
            return
        for option in (*node.get("anyOf", ()), *node.get("oneOf", ()), *node.get("allOf", ())):
            visit(option, path, inside)
        if values := [node["const"]] if "const" in node else node.get("enum"):
            here |= {f"={value}": True for value in values}
        elif types := node.get("type"):
            here |= dict.fromkeys([types] if isinstance(types, str) else types, True)
        if "properties" in node:
            # Of several shapes, a key is required only if all of them ask for it.
            needed = set(node.get("required", ()))
            required[path] = required.get(path, needed) & needed
        for key, child in node.get("properties", {}).items():
            visit(child, f"{path}.{key}", inside)
        for keyword, step in {"items": "[]", "additionalProperties": ".*", "propertyNames": ".<name>"}.items():
            if node.get(keyword):
                visit(node[keyword], path + step, inside)

    visit(schema, "$", set())
    for path, needed in required.items():
        accepted[path]["required"] = sorted(needed)
    return dict(accepted)


def _step(node, key):
    return node[int(key) if isinstance(node, list) else key]


def action(name):
    document = yaml.safe_load((ROOT / name).read_text(encoding="utf-8"))
    inputs = {
        key: {"default": spec.get("default"), "required": spec.get("required", False)}
        for key, spec in document["inputs"].items()
    }
    return {"inputs": inputs, "outputs": dict.fromkeys(document["outputs"], True)}


def signatures():
    names = ["read_figures", "replayed", "Guard", "Moderation", "Classifier"]
    found = {name: getattr(gate, name) for name in names}
    found |= {f"Guard.{name}": getattr(gate.Guard, name) for name in ("input", "tool_result", "output")}
    found |= {f"{name}.__call__": found[name].__call__ for name in ("Moderation", "Classifier")}
    return {name: dict(_arguments(function)) for name, function in found.items()}


def _arguments(function):
    for at, each in enumerate(inspect.signature(function).parameters.values()):
        described = {
            "required": each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
        }
        if each.default is not each.empty:
            described["default"] = repr(each.default)
        if each.kind is not each.KEYWORD_ONLY:
            described["position"] = at
        if each.kind is each.POSITIONAL_ONLY:
            yield f"argument {at}", described
        else:
            yield each.name, described


def newly_required(old, new):
    """An addition that must be given breaks every caller."""
    return [name for name, described in new.items() if described["required"] and name not in old]
