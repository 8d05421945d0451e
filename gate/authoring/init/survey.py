"""Puts what each language's finder gives, and the prompts and tools in files of their own, together into agents."""

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace

from gate.authoring.init import javascript
from gate.authoring.init.found import FoundAgent, name_for, telling_words
from gate.authoring.init.models import FoundModel, environment, model_in, names_a_model
from gate.authoring.init.python import finder
from gate.authoring.init.python.frameworks import MENTIONED
from gate.authoring.init.search import AgentFiles, FoundPrompt, ToolSource, find_tools
from gate.cases.attacks.parameters import words
from gate.core.patterns import lazy_re
from gate.spec.readers.files import DATA_SUFFIXES
from gate.spec.readers.source_code import with_imports

_FINDERS = (finder.find, javascript.find)
_MOST_AGENTS = 5
_AGENTS_OWN = lazy_re(r"(?i)(agents|tasks|prompts?|tools|langgraph)\.\w+$")
_BY_HAND = "Give each a fixture and a case that `calls` it, and list those with side effects."
_CODE = (".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".tsx", ".go", ".rb", ".java", ".kt", ".cs", ".rs", ".php")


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
    agents = [it for it in found if not it.is_thin]
    loose, notes = _loose(files, {path for it in agents for path in it.code})
    # Beside an agent in code, a prompt alone is more often a part or a leftover than another agent.
    agents += [it for it in loose if it.tools or not agents]
    if not agents:
        agents = [it for it in found if not it.is_program] or found
    notes += [f"{it.origin} is not set up: it has no tools, and no agent uses it." for it in loose if it not in agents]
    for it in (
        it for it in found if it not in agents and all(it.origin != other.origin for other in [*agents, *loose])
    ):
        notes.append(
            f"{it.origin} is not set up: it {'shows no prompt of its own' if it.is_program else 'has no tools'}."
        )
    notes += [f"{it.origin} is not set up, as there are {_MOST_AGENTS} agents already." for it in agents[_MOST_AGENTS:]]
    agents = _with_delegates(agents[:_MOST_AGENTS])
    shared = {*unread, *model_files(files)} if not all(it.is_program for it in agents) else set()
    models = {it.name: _model(files, it, shared, model) for it in agents}
    agents = [_completed(files, it, models[it.name], shared) for it in agents]
    left_out = [note for it in agents for note in it.left_out]
    left_out += [f"{it.name} has tools that were not read. {_BY_HAND}" for it in agents if it.hides_tools]
    return Survey(agents, models, [*left_out, *(f"{path} {why}" for path, why in unread.items()), *notes])


def model_files(files: AgentFiles) -> list[str]:
    """Those that could set a model. In a part of a package, the rest of the package counts too."""
    folder = files.files.folder
    while posixpath.join(folder, "__init__.py") in files.files.paths and folder:
        folder = posixpath.dirname(folder)
    project = files if folder == files.files.folder else AgentFiles(files.files.snapshot, folder)
    texts = project.texts(*_CODE, *DATA_SUFFIXES, ".toml")
    found = (path for path, text in texts if names_a_model(text) or _has_a_client(text))
    return [files.near(project.whole(it)) for it in found if not re.search(r"(^|/)(gate\.yml|promptfoo)", it)]


def _has_a_client(text: str) -> bool:
    return bool(MENTIONED.search(text) and re.search(r"(?i)model|llm", text))


def _model(files: AgentFiles, agent: FoundAgent, shared: Collection[str], given: str | None) -> FoundModel:
    """The nearest to it that the code names."""
    if agent.model and not given:
        return FoundModel(dict(agent.model), (agent.model["api_key_env"],), is_named=True)
    if agent.is_program:
        return model_in(files, agent.code)
    own = [agent.origin.partition("#")[0]]
    places = (own, agent.code, [it for it in shared if not it.startswith("../")], shared)
    models = (model_in(files, it, given) for it in places)
    return next((it for it in models if it.is_named), None) or model_in(files, agent.code or shared)


def _completed(files: AgentFiles, agent: FoundAgent, model: FoundModel, shared: Collection[str]) -> FoundAgent:
    added: dict[str, object]
    if agent.is_program:  # It watches every file.
        added = {"env": environment(files, agent.code, model)}
    else:
        read = [agent.settings.get(key, []) for key in ("prompt", "tools")]
        whole = {it for each in read for it in (each if isinstance(each, list) else [each]) if isinstance(it, str)}
        # Code that defines tools may also set the model.
        added = {"watch": watch_list(files, {*agent.code, *shared} - (whole - set(shared)))}
        if "variables" not in agent.settings:
            added["variables"] = files.variables(agent.settings["prompt"])
    return replace(agent, settings={**{key: it for key, it in added.items() if it}, **agent.settings})


def watch_list(files: AgentFiles, paths: Collection[str]) -> list[str]:
    """A folder's files of one kind become a glob, which also takes in those that are added later."""
    globs: dict[str, list[str]] = {}
    for path in sorted(paths):
        escaped = re.sub(r"[\[{*?]", r"[\g<0>]", path) if files.whole(path) not in files.files.paths else path
        pattern = posixpath.join(posixpath.dirname(path), f"*{posixpath.splitext(path)[1]}")
        can_join = path.endswith(_CODE) and not re.search(r"[\[{(*?]", posixpath.dirname(path))
        globs.setdefault(pattern if can_join else escaped, []).append(escaped)
    return [it for pattern, own in globs.items() for it in ([pattern] if len(own) > 2 else own)]


def _loose(files: AgentFiles, used: Collection[str]) -> tuple[list[FoundAgent], list[str]]:
    """The prompts and tools that no agent in code accounts for. Each source of tools goes to the closest prompt."""
    prompts = [it for it in files.prompts if it.path not in used]
    sources = [it for it in find_tools(files) if it.path not in used]
    notes = [f"{it.source} defines tools, but {it.mistakes[0].message}." for it in sources if it.mistakes]
    given: dict[FoundPrompt, list[ToolSource]] = {}
    texts = set()  # A function that only loads a file is not another agent.
    for prompt in sorted(prompts, key=lambda it: it.path.endswith(".py") and bool(it.key)):
        if (text := files.prompt(prompt.source)) and text not in texts:
            given[prompt] = []
            texts.add(text)
        elif not text:
            notes.append(f"{prompt.source} looks like a prompt, but cannot be read without running code.")
    given = {it: given[it] for it in prompts if it in given}
    for source in (it for it in sources if not it.mistakes):
        own = given[max(given, key=lambda prompt: _closeness(prompt, source))] if given else None
        if own is None:
            notes.append(f"{source.source} defines tools, but no prompt goes with them.")
        elif {tool.name for it in own for tool in it.tools}.isdisjoint(tool.name for tool in source.tools):
            own.append(source)
    agents = [
        _of_files(files, prompt, own, [it.path for it in sources if it.mistakes]) for prompt, own in given.items()
    ]
    return sorted(agents, key=lambda agent: not agent.tools), notes


def _of_files(files: AgentFiles, prompt: FoundPrompt, sources: list[ToolSource], unread: list[str]) -> FoundAgent:
    """Its code is whatever names its prompt, and all that that imports."""
    name = prompt.key.rpartition(".")[2] if prompt.path.endswith(_CODE) else posixpath.basename(prompt.path)
    folder = posixpath.dirname(prompt.path)
    users = [path for path, text in files.texts(*_CODE) if text.count(name) > (path == prompt.path)]
    users = [it for it in users if posixpath.dirname(it) == folder] or users
    start = [files.whole(it) for it in (*users, *(source.path for source in sources)) if it.endswith(_CODE)]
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
        names[id(agent)] = next(it for it in (agent.name, *numbered) if it not in names.values())

    def named(agent: FoundAgent) -> FoundAgent:
        if not agent.delegates:
            return replace(agent, name=names[id(agent)])
        later = {tool.name: tool for it in _team(agent) for tool in it.tools if tool not in agent.tools}
        settings = {**agent.settings, "delegates": [names[id(it)] for it in agent.delegates]}
        return replace(agent, name=names[id(agent)], settings=settings, later_tools=tuple(later.values()))

    return list(map(named, everyone))


def _team(agent: FoundAgent) -> Iterator[FoundAgent]:
    yield agent
    for delegate in agent.delegates:
        yield from _team(delegate)
