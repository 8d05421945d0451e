"""Puts what each language's finder gives, and the prompts and tools in files of their own, together into agents."""

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from gate.authoring.init import javascript
from gate.authoring.init.found import FoundAgent, name_for, telling_words
from gate.authoring.init.models import FoundModel, environment, model_in
from gate.authoring.init.python import finder
from gate.authoring.init.references import references
from gate.authoring.init.search import CODE_SUFFIXES, AgentFiles, FoundPrompt, ToolSource, find_tools
from gate.authoring.init.watching import model_files, unclaimed, watch_list
from gate.cases.attacks.parameters import words
from gate.core.patterns import lazy_re
from gate.spec.readers.files import DATA_SUFFIXES
from gate.spec.readers.source_code import with_imports

_FINDERS = (finder.find, javascript.find)
_MOST_AGENTS = 5
_AGENTS_OWN = lazy_re(r"(?i)(agents|tasks|prompts?|tools|langgraph)\.\w+$")
_MCP_CLIENT = lazy_re(r"\.list_tools\(|MCP\w*(Client|Toolset|ServerStdio)")
_MCP_SERVER = lazy_re(r"\b(FastMCP|MCPServer)\(")
_BY_HAND = "Give each a fixture and a case that `calls` it, and list those with side effects."


@dataclass(frozen=True)
class Survey:
    agents: list[FoundAgent]  # Delegates too, each under a name of its own.
    models: Mapping[str, FoundModel]  # By agent.
    notes: list[str]  # What was seen and is not used, with the reason.


def survey(files: AgentFiles, model: str | None = None) -> Survey:
    """`model` is the user's choice for the agents that are prompts."""
    broken = (it for it, _ in files.texts(*DATA_SUFFIXES) if _AGENTS_OWN.search(it) and files.document(it) is None)
    unread = dict.fromkeys(broken, "cannot be parsed.")
    findings = [find(files) for find in _FINDERS]
    unread |= {path: why for each in findings for path, why in each.unread.items()}
    found = [agent for each in findings for agent in each.agents]
    found = _with_own_server(files, found)
    agents = [it for it in found if not it.is_thin]
    thin = [it for it in found if it.is_thin and not it.is_program and not agents]
    loose, notes = _loose(files, {path for it in agents for path in it.code}, thin, is_sent=bool(agents or thin))
    # Beside an agent in code, a prompt alone is more often a part or a leftover than another agent.
    agents = [*agents, *(it for it in loose if it.tools or not agents)] or found
    notes += [f"{it.origin} is not set up: it has no tools, and no agent uses it." for it in loose if it not in agents]
    for it in (it for it in found if all(it.origin != other.origin for other in [*agents, *loose])):
        why = "shows no prompt of its own" if it.is_program else "has no tools"
        notes.append(f"{it.origin} is not set up: it {why}.")
    notes += [f"{it.origin} is not set up, as there are {_MOST_AGENTS} agents already." for it in agents[_MOST_AGENTS:]]
    agents = _with_delegates(agents[:_MOST_AGENTS])
    shared = {*unread, *model_files(files)} if not all(it.is_program for it in agents) else set()
    models = {it.name: _model(files, it, shared, model) for it in agents}
    if not all(it.is_program for it in agents):
        claimed = {path.partition("#")[0] for it in agents for path in (*it.code, *_sources(it))}
        shared |= unclaimed(files, claimed, [path for it in found for path in it.code])
    agents = [_completed(files, it, models[it.name], shared) for it in agents]
    left_out = [note for it in agents for note in it.left_out]
    if hiding := [it.name for it in agents if it.hides_tools]:
        left_out.append(f"{', '.join(hiding)} {'have' if hiding[1:] else 'has'} tools that were not read. {_BY_HAND}")
    by_reason = {why: [path for path in unread if unread[path] == why] for why in unread.values()}
    left_out += [f"{'Each of ' * (len(paths) > 1)}{', '.join(paths)} {why}" for why, paths in by_reason.items()]
    return Survey(agents, models, list(dict.fromkeys([*left_out, *notes])))


def _with_own_server(files: AgentFiles, agents: list[FoundAgent]) -> list[FoundAgent]:
    """An agent that asks an MCP server for its tools gets those of the repository's, if there is one of each."""
    lacking = (it for it in agents if it.left_out and not (it.is_program or it.tools or it.delegates))
    clients = [it for it in lacking if any(_MCP_CLIENT.search(files.text(path)) for path in it.code)]
    servers = [it for it in find_tools(files) if _MCP_SERVER.search(files.text(it.path))] if len(clients) == 1 else []
    if len(servers) != 1 or servers[0].mistakes:
        return agents
    (client,), (server,) = clients, servers
    used = with_imports([files.whole(server.path)], files.files.folder, files.files.snapshot, files.files.paths)
    own = replace(
        client,
        settings={key: it for key, it in client.settings.items() if key != "missing_tools"}
        | {"tools": [server.source]},
        tools=server.tools,
        code=client.code | {files.near(it) for it in used},
        left_out=(*client.left_out, f"{client.name} is given the tools of {server.path} in their place."),
    )
    return [own if it is client else it for it in agents]


def _sources(agent: FoundAgent) -> set[str]:
    """Those with no `#` are files that are read whole."""
    read = [agent.settings.get(key, []) for key in ("prompt", "tools")]
    return {it for each in read for it in (each if isinstance(each, list) else [each]) if isinstance(it, str)}


def _model(files: AgentFiles, agent: FoundAgent, shared: Collection[str], given: str | None) -> FoundModel:
    """The nearest to it that the code names."""
    if agent.is_program:
        return model_in(files, agent.code)
    own = [agent.origin.partition("#")[0]]
    places = (own, agent.code, [it for it in shared if not it.startswith("../")], shared)
    if agent.model and not given:
        model = FoundModel(dict(agent.model), (agent.model["api_key_env"],), is_named=True)
    else:
        models = (model_in(files, it, given) for it in places)
        model = next((it for it in models if it.is_named), None) or model_in(files, agent.code or shared)
    # Further off, the same name may be another agent's.
    paths = next((it for it in places[:2] if any(model.settings["name"] in files.text(path) for path in it)), ())
    is_read = model.is_named and not given
    return replace(model, references=references(files, paths, agent.origin, model.settings)) if is_read else model


def _completed(files: AgentFiles, agent: FoundAgent, model: FoundModel, shared: Collection[str]) -> FoundAgent:
    added: dict[str, object]
    if agent.is_program:  # It watches every file.
        added = {"env": environment(files, agent.code, model)}
    else:
        # Code that defines tools may also set the model.
        added = {"watch": watch_list(files, {*agent.code, *shared} - (_sources(agent) - set(shared)))}
        if "variables" not in agent.settings:
            added["variables"] = files.variables(agent.settings["prompt"])
    settings = {**{key: it for key, it in added.items() if it}, **agent.settings}
    if isinstance(variables := settings.get("variables"), dict) and (reference := model.references.get("name")):
        # A prompt that depends on the model must follow it.
        settings["variables"] = {
            key: reference if it == model.settings["name"] else it for key, it in variables.items()
        }
    return replace(agent, settings=settings)


def _loose(
    files: AgentFiles, used: Collection[str], thin: Sequence[FoundAgent], *, is_sent: bool
) -> tuple[list[FoundAgent], list[str]]:
    """The prompts and tools that no agent in code accounts for. Each source of tools goes to the closest prompt.

    `thin` holds the prompts that the code sends with no tools in sight. With `is_sent`, it sends some prompt.
    """
    sent = {FoundPrompt(*it.origin.partition("#")[::2], files.prompt(it.origin), 0): it for it in thin}
    prompts = [it for it in files.prompts if it.path not in used and all(it.source != own.source for own in sent)]
    sources = [it for it in find_tools(files) if it.path not in used]
    notes = [f"{it.path} defines tools, but {it.mistakes[0].message}." for it in sources if it.mistakes]
    if unused := [it for it in prompts if is_sent and not files.is_used(it.path)]:
        notes.append(
            f"No code names these, so they are not taken for prompts: {', '.join(it.source for it in unused)}."
        )
    prompts = [it for it in prompts if it not in unused]
    given: dict[FoundPrompt, list[ToolSource]] = {it: [] for it in sent}
    texts = {it.text for it in sent}  # A function that only loads a file is not another agent.
    for prompt in sorted(prompts, key=lambda it: it.path.endswith(".py") and bool(it.key)):
        if (text := files.prompt(prompt.source)) and text not in texts:
            given[prompt] = []
            texts.add(text)
        elif not text:
            notes.append(f"{prompt.source} looks like a prompt, but cannot be read without running code.")
    given = {it: given[it] for it in (*sent, *prompts) if it in given}
    for source in (it for it in sources if not it.mistakes):
        own = given[max(given, key=lambda prompt: _closeness(prompt, source))] if given else None
        if own is None:
            notes.append(f"{source.source} defines tools, but no prompt goes with them.")
        elif {tool.name for it in own for tool in it.tools}.isdisjoint(tool.name for tool in source.tools):
            own.append(source)
    agents = []
    for prompt, own in given.items():
        agent = _of_files(files, prompt, own, [it.path for it in sources if it.mistakes])
        if first := sent.get(prompt):
            settings = {**agent.settings, **first.settings}
            agent = replace(first, settings=settings, tools=agent.tools, code=first.code | agent.code)
        agents.append(agent)
    return sorted(agents, key=lambda agent: not agent.tools), notes


def _of_files(files: AgentFiles, prompt: FoundPrompt, sources: list[ToolSource], unread: list[str]) -> FoundAgent:
    """Its code is whatever names its prompt, and all that that imports."""
    name = prompt.key.rpartition(".")[2] if prompt.path.endswith(CODE_SUFFIXES) else posixpath.basename(prompt.path)
    folder = posixpath.dirname(prompt.path)
    users = [path for path, text in files.texts(*CODE_SUFFIXES) if text.count(name) > (path == prompt.path)]
    users = [it for it in users if posixpath.dirname(it) == folder] or users
    start = [files.whole(it) for it in (*users, *(source.path for source in sources)) if it.endswith(CODE_SUFFIXES)]
    code = with_imports(start, files.files.folder, files.files.snapshot, files.files.paths)
    settings = {"prompt": prompt.source, **({"tools": [it.source for it in sources]} if sources else {})}
    tools = tuple(tool for it in sources for tool in it.tools)
    return FoundAgent(
        name_for(files.whole(prompt.source)),
        prompt.source,
        settings,
        tools,
        code=frozenset([*map(files.near, code), *unread]),
    )


def _closeness(prompt: FoundPrompt, source: ToolSource) -> tuple[int, ...]:
    routes = [[*each.path.split("/"), *each.key.split(".")] for each in (prompt, source)]
    shared_words = set(telling_words(prompt.source)) & set(telling_words(source.source))
    mentioned = sum(tool.name in prompt.text for tool in source.tools)
    about = {word for tool in source.tools for word in words(tool.name)} & set(words(prompt.text))
    return len(shared_words), mentioned, len(posixpath.commonprefix(routes)), len(about)


def _with_delegates(agents: list[FoundAgent]) -> list[FoundAgent]:
    everyone = list({id(it): it for agent in agents for it in _team(agent)}.values())
    names: dict[int, str] = {}
    for agent in everyone:
        numbered = (f"{agent.name}-{number}" for number in range(2, len(everyone) + 2))
        placed = (it if agent.name in it else f"{it}-{agent.name}" for it in _places(agent))
        names[id(agent)] = next(it for it in (agent.name, *placed, *numbered) if it not in names.values())

    def named(agent: FoundAgent) -> FoundAgent:
        if not agent.delegates:
            return replace(agent, name=names[id(agent)])
        later = {tool.name: tool for it in _team(agent) for tool in it.tools if tool not in agent.tools}
        settings = {**agent.settings, "delegates": [names[id(it)] for it in agent.delegates]}
        return replace(agent, name=names[id(agent)], settings=settings, later_tools=tuple(later.values()))

    return list(map(named, everyone))


def _places(agent: FoundAgent) -> list[str]:
    """The names of its file and of the folders around that, where they say something."""
    path = re.sub(r"#.*| \([^()]*\)$", "", agent.origin.removeprefix("the program "))
    return [name_for(it) for it in reversed(path.split("/")) if telling_words(it) and name_for(it) != "agent"]


def _team(agent: FoundAgent) -> Iterator[FoundAgent]:
    yield agent
    for delegate in agent.delegates:
        yield from _team(delegate)
