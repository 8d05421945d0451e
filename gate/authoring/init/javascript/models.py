"""The model that a call names, or that the repository picks when a request names none."""

import re
from collections.abc import Iterator
from contextlib import suppress

from gate.authoring.init.javascript.code import ScriptCode, first_argument, is_tool_body, key_of, member
from gate.authoring.init.javascript.frameworks import AI_AGENT, AI_SDK, ModelCall
from gate.authoring.init.models import names_a_model
from gate.spec.javascript.imports import SCRIPT_SUFFIXES
from gate.spec.javascript.reader import Expression, Scripts
from gate.spec.javascript.syntax import part, source
from gate.spec.javascript.values import Members, NotKnown, Outside

GATEWAY = {"base_url": "https://ai-gateway.vercel.sh/v1", "api_key_env": "AI_GATEWAY_API_KEY"}
_KEYS = ("model", "modelId", "modelName", "llm")


def model_name(scripts: ScriptCode, call: ModelCall) -> str:
    """Empty if only running the code would show it."""
    with suppress(NotKnown):
        value = next(iter(Scripts(scripts.found.files).arguments(call.code)), None)
        while isinstance(value, Members | Outside):
            if isinstance(value, Members):
                value = next((value[key] for key in _KEYS if key in value), None)
            else:
                value = value.arguments[0] if value.arguments else value.owner
        return value if isinstance(value, str) and names_a_model(f'model: "{value}"') else ""
    return ""


def default_model(scripts: ScriptCode, call: ModelCall) -> Expression | None:
    """The string that says which model a user gets who picks none."""
    reach = set(scripts.reach(call.code, is_tool_body))
    texts = scripts.found.texts(*SCRIPT_SUFFIXES)
    paths = (scripts.found.whole(path) for path, text in texts if names_a_model(text))
    strings = (it for path in paths for it in scripts.everything(path) if it.node.type == "string")

    def rank(code: Expression) -> tuple[bool, ...]:
        names = " ".join(_holders(code)).lower()
        is_aside = bool(re.search("title|summar|embed|image|fallback|mock", names))
        is_first_choice = bool(re.search("default|selected|initial|current|setmodel", names))
        return not is_aside, is_first_choice, code in reach, "model" in names

    named = (it for it in strings if names_a_model(it.source) or _is_called_a_model(it))
    return max(named, key=rank, default=None)


def is_on_gateway(scripts: ScriptCode, call: ModelCall) -> bool:
    """The AI SDK sends a model that is only a string there."""
    model = member(first_argument(call.code.node), "model")
    if call.framework not in (AI_SDK, AI_AGENT) or model is None:
        return False
    reach = scripts.reach(Expression(call.code.path, model), is_tool_body)
    origins = [it for code in reach if code.node.type == "identifier" and (it := scripts.origin(code))]
    if any("gateway" in f"{it.target} {it.name}".lower() for it in origins):
        return True
    packages = scripts.packages(scripts.loaded_by(call.code.path))
    providers = [it for it in packages if re.search(r"^@ai-sdk/(?!react|rsc|mcp|provider)|-provider", it)]
    return not providers or scripts.held(Expression(call.code.path, model)).node.type == "string"


def _is_called_a_model(code: Expression) -> bool:
    return names_a_model(f"{next(_holders(code), '')} = {code.source}")


def _holders(code: Expression) -> Iterator[str]:
    """The keys and names that it is under, the nearest first. A component's name says nothing of it."""
    outer = code.node.parent
    while outer and outer.type != "statement_block":
        if name := key_of(outer) or source(part(outer, "name") or part(outer, "left") or part(outer, "pattern")):
            yield name
        outer = outer.parent
    if outer and outer.parent:
        yield source(part(outer.parent, "name"))
