"""Joins an agent's entry in gate.yml with the files that it names, and with the agents that it delegates to."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from gate.core.encoding import decode
from gate.core.errors import Mistake, nearest, quoted, suggest
from gate.core.frozen import Strict
from gate.core.patterns import lazy_re
from gate.core.run import Place
from gate.model.settings import Limits, Model
from gate.spec import bounds
from gate.spec.config import AgentConfig, model_keys
from gate.spec.loader.sources import Located, load_tools, locate
from gate.spec.loader.tools import check_tool_name
from gate.spec.project import OWN_MODEL, Agent, Program, Tool
from gate.spec.readers.files import DATA_SUFFIXES, Files
from gate.spec.readers.node import Node, find_key
from gate.spec.readers.python_values import Unknown, read_constants

S = TypeVar("S", bound=Strict)

_NAME = r"[^\W\d][\w.-]*+"
_PLACEHOLDER = lazy_re(rf"\{{\{{\s*+(?P<required>{_NAME})\s*+\}}\}}|\$?\{{(?P<optional>{_NAME})\}}")


@dataclass(frozen=True)
class LoadedAgent:
    """Each part is None when a mistake, already reported, leaves it unknown."""

    agent: Agent | None = None
    tool_names: tuple[str, ...] | None = None
    config: AgentConfig | None = None


def load_agent(files: Files, root: Node, name: str) -> LoadedAgent:
    node = root["agents"][name]
    if (config := node.parse(AgentConfig)) is None:
        return LoadedAgent()
    model, limits = model_and_limits(root, name)
    prompt_sources = locate(files, config.prompt, node["prompt"])
    prompt = _prompt(files, prompt_sources, config)
    before = len(files.mistakes)
    tool_sources = locate(files, config.tools, node["tools"])
    tools, complete = load_tools(files, tool_sources)
    # A program's tools are discovered when it runs, unless they are listed.
    is_known = complete and len(files.mistakes) == before and bool(config.prompt or config.tools)
    tool_names = tuple(tools) if is_known else None
    for tool, at in zip(config.side_effects, node["side_effects"].each(), strict=True):
        check_tool_name(tool, name, tool_names, at)
    if model is None or limits is None:
        return LoadedAgent(None, tool_names)
    agent = Agent(
        name=name,
        model=model,
        prompt=prompt,
        tools=tuple(tools.values()),
        side_effects=frozenset(config.side_effects),
        limits=limits,
        prompt_files=tuple(dict.fromkeys(path for path, _, _ in prompt_sources)),
        tool_files=tuple(dict.fromkeys(path for path, _, _ in tool_sources)),
        program=None if config.prompt else Program(config, files.snapshot, files.folder),
        description=config.description,
    )
    return LoadedAgent(agent, tool_names, config)


def prompt_and_tools(files: Files, config: AgentConfig, node: Node) -> tuple[str, tuple[Tool, ...]]:
    tools, _ = load_tools(files, locate(files, config.tools, node["tools"]))
    return _prompt(files, locate(files, config.prompt, node["prompt"]), config), tuple(tools.values())


def _prompt(files: Files, sources: Located, config: AgentConfig) -> str:
    return "\n\n".join(filter(None, [read_prompt(files, path, key, config.variables, at) for path, key, at in sources]))


def model_and_limits(root: Node, name: str) -> tuple[Model | None, Limits | None]:
    """The agent's own keys over the top-level ones."""
    node = root["agents"][name]
    limits = _overridden(Limits, root["limits"], node["limits"])
    if root["model"].value is None and node["model"].value is None:
        if node["prompt"].value is None:
            return OWN_MODEL, limits
        node.report(f"the agent {quoted(name)} has no model", "Add `model: NAME` to it, or at the top level.")
        return None, limits
    return _overridden(Model, root["model"], node["model"]), limits


def _overridden(section: type[S], top: Node, own: Node) -> S | None:
    layers: list[Any] = [model_keys(node.value) if section is Model else node.value for node in (top, own)]
    if not all(isinstance(layer, dict | None) for layer in layers):
        return None
    if layers[0] is not None and top.parse(section, layers[0]) is None:
        return None
    return own.parse(section, {**(layers[0] or {}), **(layers[1] or {})})


def reachable(name: str, agents: Node) -> list[str]:
    """The agent, and all that a task can reach from it, as gate.yml has them."""
    found = [name]
    for member in found:
        found += [str(at.value) for at in agents[member]["delegates"].each() if str(at.value) not in found]
    return found


def with_delegates(loaded: Mapping[str, Agent], agents: Node) -> dict[str, Agent]:
    joined: dict[str, Agent] = {}

    def join(name: str, callers: tuple[str, ...]) -> Agent:
        if name not in joined:
            delegates = []
            for at in agents[name]["delegates"].each():
                other = str(at.value)
                if other not in agents.names():
                    at.report(f"unknown agent {quoted(other)}", suggest(other, agents.names()))
                elif other in (*callers, name):
                    at.report(f"{quoted(other)} would end up delegating to itself", "Take one step out of the circle.")
                elif other in loaded and loaded[other].program:
                    at.report(f"{quoted(other)} is a program", "Only an agent with a `prompt` can be a delegate.")
                elif other in loaded:
                    delegates.append(join(other, (*callers, name)))
            joined[name] = replace(loaded[name], delegates=tuple(delegates))
        return joined[name]

    return {name: join(name, ()) for name in loaded}


def read_prompt(files: Files, path: str, key: str | None, variables: Mapping[str, str], at: Node) -> str:
    if path.lower().endswith(".py"):
        found = _from_python(files, path, key, at)
    elif path.lower().endswith(DATA_SUFFIXES):
        found = _from_data(files, path, key, at)
    else:
        found = _from_text(files, path, key, at)
    if found is None:
        return ""
    text = _fill(*found, variables, files.mistakes, whole_file=key is None) if variables else found[0]
    # Editors differ on a file's last newline, which must not make it another prompt.
    return text.lstrip("\n").rstrip()


def _text(_path: str, data: bytes) -> str:
    return decode(data)


def _from_text(files: Files, path: str, key: str | None, at: Node) -> tuple[str, Place] | None:
    if key is not None:
        at.report(f"{quoted(path)} has no keys", "Keys are read from .yml, .yaml, .json and .py files. Remove the key.")
        return None
    text = files.parse(path, at, _text)
    return None if text is None else (text, Place(path=path))


def _from_data(files: Files, path: str, key: str | None, at: Node) -> tuple[str, Place] | None:
    root = files.document(path, at, ours=False)
    node = root and find_key(root, key or "", at)
    if node is None:
        return None
    if isinstance(node.value, str | None):
        return node.value or "", node.place
    inner = ".".join(filter(None, [key, next(iter(node.names()), "0")]))
    remedy = f"Name the key that holds the text, such as {quoted(f'FILE#{inner}')}."
    at.report(f"{quoted(f'{path}#{key}' if key else path)} is not text", remedy)
    return None


def _from_python(files: Files, path: str, key: str | None, at: Node) -> tuple[str, Place] | None:
    constants = files.parse(path, at, read_constants)
    if constants is None:
        return None
    texts = [name for name, constant in constants.items() if isinstance(constant.value, str)]
    if key is None:
        example = quoted(f"FILE#{nearest('system_prompt', texts, 0) or 'SYSTEM_PROMPT'}")
        at.report(f"{quoted(path)} is code, not a prompt", f"Name the constant that holds the prompt: {example}.")
    elif key not in constants:
        remedy = suggest(key, texts, "Assign the prompt to a name at the top level of the file.")
        at.report(f"{quoted(path)} has no constant {quoted(key)}", remedy)
    elif isinstance(value := constants[key].value, str):
        return value, Place(path=path, line=constants[key].line)
    else:
        why = value if isinstance(value, Unknown) else Unknown("it is not a string", constants[key].line)
        message = f"the text of {quoted(key)} cannot be known without running the file: {why.reason}"
        remedy = "Keep the text in a constant that is set unconditionally, and fill what varies with `variables`."
        files.mistakes.append(Mistake(path, why.line, message, remedy))
    return None


def _fill(text: str, place: Place, variables: Mapping[str, str], mistakes: list[Mistake], *, whole_file: bool) -> str:
    length = len(text)
    missing: dict[str, int] = {}
    for match in _PLACEHOLDER.finditer(text):
        length += len(variables.get(match["required"] or match["optional"], ""))
        if match["required"] and match["required"] not in variables:
            missing.setdefault(match["required"], match.start())
    for name, start in list(missing.items())[:50]:
        line = place.line + (text.count("\n", 0, start) if whole_file else 0)
        hint = f"Did you mean {quoted(close)}? If not, add" if (close := nearest(name, variables)) else "Add"
        message = f"the variable {quoted(name)} has no value"
        mistakes.append(Mistake(place.path, line, message, f"{hint} it to the agent's `variables`."))
    if length > bounds.CHARACTERS:
        message = f"with its variables, the prompt is over {bounds.CHARACTERS:,} characters"
        mistakes.append(Mistake(place.path, place.line, message, "Shorten it."))
        return ""
    return _PLACEHOLDER.sub(lambda match: variables.get(match["required"] or match["optional"], match[0]), text)
