"""Sets the gate up in a repository, or adds what its set-up lacks, and says what was done."""

import itertools
import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property

from gate.authoring.generate.cost import cost_in_words, cost_of
from gate.authoring.init import starter
from gate.authoring.init.completion import with_item, with_key
from gate.authoring.init.found import FoundAgent
from gate.authoring.init.imports import imported_tests, promptfoo_agents
from gate.authoring.init.models import FoundModel, model_in
from gate.authoring.init.search import CODE_SUFFIXES, AgentFiles
from gate.authoring.init.survey import Survey, survey
from gate.authoring.init.watching import model_files, unclaimed, watch_list
from gate.authoring.init.workflows import secrets_of, workflows
from gate.authoring.init.workspace import FileWriter, add_owners
from gate.cases.sources import load
from gate.core.errors import ConfigError, UsageError
from gate.core.repository.snapshot import Overlay, Snapshot, matching
from gate.model.pricing import Pricer, price_list
from gate.rules.rule import rules_of
from gate.spec.load import load_project
from gate.spec.loader.watching import started
from gate.spec.project import Agent, Project
from gate.spec.readers.source_code import with_imports
from gate.text.display import count

_NOTHING_FOUND = """\
Found no prompt, and no program that takes a message, so nothing was written.{notes}

Write {config} with one of these three, and run `gate init` again for the rest:

  version: 1
  model: {model}
  agents:
    support:
      prompt: prompts/support.md       # Or config.yml#a.key, or app/prompts.py#NAME.
      # python: app.agent:answer       # Or a function that takes a message and returns the answer.
      # command: [node, agent.js]      # Or a program that reads it on stdin and prints the answer.

Folders of tests, docs, examples and vendored code are not searched. For an agent in one, run `gate init` there."""


@dataclass
class Summary:
    found: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)
    secrets: list[str] = field(default_factory=list)


@dataclass
class _Draft:
    """Paths are from the folder of gate.yml."""

    config: str
    files: dict[str, str] = field(default_factory=dict)
    agents: list[FoundAgent] = field(default_factory=list)
    models: list[FoundModel] = field(default_factory=list)
    suites: str = ""  # A folder in which gate.yml takes every suite.


@dataclass(frozen=True)
class Setup:
    workspace: FileWriter
    snapshot: Snapshot
    config: str
    model: str | None
    owner: str | None

    @cached_property
    def _files(self) -> AgentFiles:
        return AgentFiles(self.snapshot, posixpath.dirname(self.config))

    def run(self) -> Summary:
        """Nothing is written unless it all loads."""
        outcome, is_new = Summary(), not self.workspace.has(self.config)
        try:
            draft = self._first(outcome) if is_new else self._again(outcome)
            self._add_tests(draft, outcome)
            project = load(self._with(draft), self.config)
        except ConfigError as error:
            raise UsageError(f"{error}\nNothing was written. Fix that, and run `gate init` again.") from None
        outcome.secrets = secrets_of(project, draft.models)
        code = sorted({path for it in draft.agents if it.is_program for path in it.code})
        region = next((it.region for it in draft.models if it.region), "")
        flows = workflows(project, self._files, self.workspace.default_branch(), outcome.secrets, region, code)
        new = {self._files.whole(path): text for path, text in draft.files.items()}
        adapters = [self._files.whole(path) for it in draft.agents for path in it.adapter if path in draft.files]
        # gate.yml comes last of its files, so that after a failed write the next run starts afresh.
        for path, text in new.items():
            self.workspace.create(path, text)
        (self.workspace.create if is_new else self.workspace.extend)(self.config, draft.config)
        for path, text in flows.items():
            self.workspace.create(path, text)
        owners = add_owners(self.workspace, _own_paths(project, adapters), list(flows), self.owner)
        self._ignore_reports()
        outcome.advice += [
            *self._advice(draft, outcome.secrets, list(flows)),
            *filter(None, [owners]),
            *_offer(project),
        ]
        return outcome

    def _with(self, draft: _Draft) -> Snapshot:
        new = {self._files.whole(path): text.encode() for path, text in draft.files.items()}
        new = {path: data for path, data in new.items() if not self.workspace.has(path)}
        return Overlay(new | {self.config: draft.config.encode()}, self.snapshot)

    def _first(self, outcome: Summary) -> _Draft:
        found = promptfoo_agents(self._files, survey(self._files, self.model), self.model)
        if not found.agents:
            notes, model = "".join(f"\n  {note}" for note in found.notes), self.model or "gpt-4.1-mini"
            raise UsageError(_NOTHING_FOUND.format(notes=notes, config=self.config, model=model))
        if self.model and all(it.is_program for it in found.agents):
            outcome.advice.append("--model was not used: a program names its own.")
        outcome.found += [_described(it) for it in found.agents]
        outcome.left_out += found.notes
        draft = _Draft(starter.config_text(found.agents, found.models, is_model_guessed=not self.model))
        draft.agents = found.agents
        draft.models = [_as_used(found.models[it.name], it) for it in found.agents]
        draft.files = {path: text for it in found.agents for path, text in it.adapter.items()}
        self._add_starters(draft, found.agents, ())
        draft.files["accepted-risks.yml"] = starter.ACCEPTANCES
        draft.config = with_key(draft.config, (), "accepted_risks", "accepted-risks.yml")
        return draft

    def _again(self, outcome: Summary) -> _Draft:
        if self.model:
            outcome.advice.append("--model was not used: gate.yml exists.")
        draft = _Draft("\n".join(self.workspace.lines(self.config)))
        root = self._files.document(posixpath.basename(self.config))
        patterns = [str(it.value) for it in root["suites"].each()] if root else []
        # A suite that is not there yet is no mistake here.
        is_waiting = root and patterns and not any(self._files.files.glob(it, root) for it in patterns)
        before = replace(draft, config=with_key(draft.config, (), "suites", [])) if is_waiting else draft
        project = load_project(self._with(before), self.config)
        assert root is not None
        found = survey(self._files) if any(it.program for it in project.agents.values()) else Survey([], {}, [])
        for name in project.config.agents:
            agent, node = self._as_found(project.agents[name], found), root["agents"][name]
            if isinstance(node["prompt"].value, str):
                agent = replace(agent, settings={"prompt": node["prompt"].value})
            draft.agents.append(agent)
            if agent.is_program and agent.code and node["model"].value is None and root["model"].value is None:
                draft.models.append(model_in(self._files, agent.code))
            if node["side_effects"].value is None and (effects := starter.side_effects(agent)):
                draft.config = with_key(draft.config, ("agents", name), "side_effects", effects, starter.GUESSED)
            is_unwatched = not (agent.is_program or project.cases) and node["watch"].value is None
            if is_unwatched and (watch := watch_list(self._files, self._around(project.agents[name]))):
                draft.config = with_key(draft.config, ("agents", name), "watch", watch)
        tested = {it.name for case in project.cases.values() for it in _team(project.agents[case.agent])}
        self._add_starters(draft, [it for it in draft.agents if it.name not in tested], patterns)
        return draft

    def _around(self, agent: Agent) -> set[str]:
        """The files that may take part in an agent that was set up by hand, and that it does not read whole."""
        read = {self._files.near(it) for it in (*agent.prompt_files, *agent.tool_files)}
        whole = {it for it in read if not it.endswith(CODE_SUFFIXES)}
        return {*model_files(self._files), *unclaimed(self._files, whole)}

    def _as_found(self, agent: Agent, found: Survey) -> FoundAgent:
        """A program has the tools of the one that was found in the code that it starts."""
        if agent.program is None:
            later = tuple(tool for it in _team(agent) if it is not agent for tool in it.tools)
            return FoundAgent(agent.name, "", {"prompt": ""}, agent.tools, later, effects=agent.side_effects)
        files = self._files.files
        reached = with_imports(started(files, agent.program.settings), files.folder, self.snapshot, files.paths)
        code = frozenset(map(self._files.near, reached))
        python = (it for it in found.agents if it.is_program and {p for p in it.code if p.endswith(".py")} <= code)
        same = [it for it in python if it.code & code]
        own = same[0] if len(same) == 1 and not agent.tools else FoundAgent("", "", {}, agent.tools)
        later = own.later_tools if "pass_through" not in own.settings else ()
        return replace(own, name=agent.name, code=code, adapter={}, later_tools=later, effects=agent.side_effects)

    def _add_starters(self, draft: _Draft, agents: Sequence[FoundAgent], patterns: Sequence[str]) -> None:
        listed = (posixpath.dirname(it) if "*" in it else it for it in patterns)
        folders = (it.removesuffix("/**").rstrip("/") for it in listed if not it.endswith((".yml", ".yaml", ".json")))
        suites = next((it for it in folders if it and "*" not in it), "")
        if not agents:
            draft.suites = suites if any(matching([f"{suites}/promptfoo.yml"], it) for it in patterns) else ""
            return
        suites = draft.suites = suites or self._free_folder("suites")
        fixtures = self._free_folder("fixtures")
        for agent in agents:
            recorded = starter.fixtures_text(agent)
            fixture_file = f"{fixtures}/{agent.name}.yml" if recorded else None
            path = f"{suites}/{agent.name}.yml"
            path = f"{suites}/{agent.name}-basics.yml" if self.workspace.has(self._files.whole(path)) else path
            draft.files[path] = starter.suite_text(agent, fixture_file)
            draft.files |= {fixture_file: recorded} if fixture_file and recorded else {}
            if not any(matching([path], it) for it in patterns):
                patterns = [*patterns, f"{suites}/*.yml"]
                draft.config = with_item(draft.config, "suites", patterns[-1])

    def _add_tests(self, draft: _Draft, outcome: Summary) -> None:
        """Those that the user already has for promptfoo, beside the starter suite."""
        for number, tests in enumerate(imported_tests(self._files, draft.agents) if draft.suites else ()):
            path = f"{draft.suites}/promptfoo{f'-{number + 1}' * bool(number)}.yml"
            if self.workspace.has(self._files.whole(path)):
                continue
            outcome.left_out += tests.left_out
            if tests.suite:
                try:
                    load_project(self._with(replace(draft, files=draft.files | {path: tests.suite})), self.config)
                except ConfigError as error:
                    outcome.left_out.append(f"{tests.path} is not imported: {error.mistakes[0].message}.")
                else:
                    draft.files[path] = tests.suite
                    outcome.found.append(tests.summary)

    def _free_folder(self, name: str) -> str:
        """One that is neither the user's nor ignored."""
        names = itertools.chain([name, f"gate-{name}"], (f"gate-{name}-{number}" for number in range(2, 10)))
        for each in names:
            path = self._files.whole(each)
            if not self.workspace.has(path) and not self.workspace.ignores(f"{path}/a.yml"):
                return each
        raise UsageError("git ignores new .yml files here, so the gate could not read its own. Change .gitignore.")

    def _ignore_reports(self) -> None:
        is_listed = "gate-out" in (line.strip().strip("/") for line in self.workspace.lines(".gitignore"))
        is_ignored = is_listed or self.workspace.ignores(self._files.whole("gate-out/run.json"))
        self.workspace.append(".gitignore", [] if is_ignored else ["gate-out/"])

    def _advice(self, draft: _Draft, secrets: list[str], flows: list[str]) -> Iterator[str]:
        texts = {posixpath.basename(self.config): draft.config, **draft.files}
        if marked := [self._files.whole(path) for path, text in texts.items() if "# Confirm" in text]:
            yield f"Confirm what is marked `Confirm` in {' and '.join(marked)}."
        if any("uses: org/" in line for path in flows for line in self.workspace.lines(path)):
            yield "In the workflows, replace `org/` with the owner of the gate's repository."
        yield f"Add the secret{'s' * (len(secrets) > 1)} {', '.join(secrets)} on GitHub, and require `Agent gate`."


def _as_used(model: FoundModel, agent: FoundAgent) -> FoundModel:
    """A prompt is sent to one model, whatever others the code has."""
    return model if agent.is_program else replace(model, secrets=model.secrets[:1])


def _team(agent: Agent) -> Iterator[Agent]:
    yield agent
    for delegate in agent.delegates:
        yield from _team(delegate)


def _offer(project: Project) -> list[str]:
    """Of `gate generate`, until a case protects a rule."""
    agents = [agent for agent in project.agents.values() if agent.calls_a_model]
    if not agents or any(case.protects for case in project.cases.values()):
        return []
    if any(agent.program for agent in agents):
        return ["To give each rule of your prompts a case, run `gate generate`. With --dry-run it shows the cost."]
    rules = [rule for agent in agents for rule in rules_of(agent)]
    cost = cost_in_words(
        cost_of(project, rules, Pricer(price_list(project.config.prices, {}), datetime.now(UTC).date()))
    )
    return [f"To write cases for your {count(len(rules), 'rule')}, run `gate generate`: {cost}."] if rules else []


def _own_paths(project: Project, adapters: list[str]) -> list[str]:
    """The gate's files, or their folders where those are not that of gate.yml."""
    home = posixpath.dirname(project.path)
    cases = [case for case in project.cases.values() if not case.attack]
    inner = {path for case in cases for path in (case.place.path, *case.fixture_files)}
    folders = {path if posixpath.dirname(path) in (home, "") else f"{posixpath.dirname(path)}/" for path in inner}
    return [project.path, *filter(None, [project.acceptances_path]), *adapters, *sorted(folders)]


def _described(agent: FoundAgent) -> str:
    tools = [tool.name for tool in (*agent.tools, *(agent.later_tools if agent.is_program else ()))]
    return f"Found {agent.name}: {agent.origin}" + f", with {count(len(tools), 'tool')}: {', '.join(tools)}" * bool(
        tools
    )
