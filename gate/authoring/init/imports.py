"""Brings in the tests that the user already has for promptfoo, and its prompt where there is no other agent."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from gate.authoring.init.found import FoundAgent, name_for
from gate.authoring.init.models import model_in
from gate.authoring.init.search import AgentFiles
from gate.authoring.init.survey import Survey
from gate.authoring.init.watching import unclaimed, watch_list
from gate.authoring.promptfoo.importing import CONFIG_NAMES, import_promptfoo
from gate.text.display import count


@dataclass(frozen=True)
class ImportedTests:
    path: str
    suite: str | None
    summary: str
    left_out: list[str]


def _configurations(files: AgentFiles) -> list[str]:
    """They are often among the tests, where no agent is looked for."""
    paths = (files.near(it) for it in sorted(files.files.paths) if posixpath.basename(it) in CONFIG_NAMES)
    return [it for it in paths if not it.startswith("../") and "node_modules/" not in it]


def promptfoo_agents(files: AgentFiles, found: Survey, model: str | None) -> Survey:
    """An agent with the same prompt takes promptfoo's variables and tools, and its model if the code names none."""
    agents, models = list(found.agents), dict(found.models)
    for path in _configurations(files):
        theirs = import_promptfoo(files.files, files.whole(path), "agent")
        same = next((it for it in agents if it.settings.get("prompt") == theirs.prompt), None)
        if theirs.prompt is None or (same is None and found.agents):
            continue
        name = name_for(theirs.prompt)
        name = f"{name}-{len(agents) + 1}" if name in models else name
        agent = same or FoundAgent(name, theirs.prompt, {"prompt": theirs.prompt})
        settings = {**agent.settings, **({"variables": dict(theirs.variables)} if theirs.variables else {})}
        watch = settings.get("watch", []) if same else watch_list(files, unclaimed(files, [theirs.prompt]))
        settings["watch"] = [*(watch if isinstance(watch, list) else []), path]
        if theirs.tools and not agent.tools:
            settings["tools"] = list(theirs.tools)
            agent = replace(agent, tools=tuple(tool for it in theirs.tools for tool in files.tools(it)))
        agents = [*(it for it in agents if it is not same), replace(agent, settings=settings)]
        models.setdefault(agent.name, model_in(files, (), model))
        if theirs.model and not models[agent.name].is_named:
            models[agent.name] = replace(models[agent.name], settings=dict(theirs.model), secrets=(), is_named=True)
    return replace(found, agents=agents, models=models)


def imported_tests(files: AgentFiles, agents: Sequence[FoundAgent]) -> Iterator[ImportedTests]:
    """They go to the agent with the same prompt, or else to the first."""
    for path in _configurations(files):
        prompt = import_promptfoo(files.files, files.whole(path), "agent").prompt
        agent = next((it for it in agents if it.settings.get("prompt") == prompt), agents[0])
        theirs = import_promptfoo(files.files, files.whole(path), agent.name)
        summary = f"Imported {count(theirs.cases, 'case')} for {agent.name} from {path}"
        notes = [
            f"{files.near(it.path)}:{it.line}: this {it.what} is not imported: {it.reason}." for it in theirs.left_out
        ]
        yield ImportedTests(path, theirs.suite, summary, notes)
