"""Sets the gate up in a repository, and says what was done."""

import itertools
import posixpath
from dataclasses import dataclass
from datetime import UTC, datetime

from gate.authoring.generate.cost import cost_in_words, cost_of
from gate.authoring.init import starter
from gate.authoring.init.found import FoundAgent
from gate.authoring.init.search import AgentFiles
from gate.authoring.init.survey import Survey, survey
from gate.authoring.init.workspace import FileWriter, add_owners
from gate.cases.sources import load
from gate.core.errors import ConfigError, UsageError
from gate.core.snapshot import Overlay, Snapshot
from gate.model.pricing import Pricer, price_list
from gate.rules.rule import rules_of
from gate.spec.project import Project
from gate.text.display import count

_USUAL_MODEL = "gpt-4.1-mini"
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


@dataclass(frozen=True)
class Setup:
    workspace: FileWriter
    snapshot: Snapshot
    config: str
    model: str | None
    owner: str | None

    def run(self) -> tuple[Project, list[str], list[str]]:
        """The project, what was found, and what the user should look at. Nothing is written unless it all loads."""
        found = None if self.workspace.has(self.config) else self._survey()
        files = self._first_files(found) if found else {self.config: ""}
        new = {path: text.encode() for path, text in files.items() if not self.workspace.has(path)}
        try:
            project = load(Overlay(new, self.snapshot), self.config)
        except ConfigError as error:
            raise UsageError(f"{error}\nNothing was written. Fix that, and run `gate init` again.") from None
        branch = self.workspace.default_branch()
        flows = starter.workflows(branch, self.config, _runtimes(project), self.snapshot.paths())
        # gate.yml comes last of its files, so that after a failed write the next run starts afresh.
        for path, text in (files | flows).items():
            self.workspace.create(path, text)
        todo = add_owners(self.workspace, _own_paths(project, list(new)), list(flows), self.owner)
        self._ignore_reports()
        advice = [*self._advice(found, todo), *_offer(project)]
        return project, [_described(it) for it in found.agents] if found else [], advice

    def _survey(self) -> Survey:
        found = survey(AgentFiles(self.snapshot, posixpath.dirname(self.config)))
        if not found.agents:
            notes = "".join(f"\n  {note}" for note in found.notes)
            raise UsageError(_NOTHING_FOUND.format(notes=notes, config=self.config, model=self.model or _USUAL_MODEL))
        return found

    def _first_files(self, found: Survey) -> dict[str, str]:
        suites, fixtures = self._free_folder("suites"), self._free_folder("fixtures")
        files = {}
        for agent in found.agents:
            recorded = starter.fixtures_text(agent)
            fixture_file = f"{fixtures}/{agent.name}.yml" if recorded else None
            files[f"{suites}/{agent.name}.yml"] = starter.suite_text(agent, fixture_file)
            if fixture_file and recorded:
                files[fixture_file] = recorded
            files |= agent.adapter
        model = (self.model or found.model or _USUAL_MODEL) if not all(it.is_program for it in found.agents) else None
        files["accepted-risks.yml"] = starter.ACCEPTANCES
        files["gate.yml"] = starter.config_text(found.agents, model, suites, is_model_guessed=not self.model)
        return {self._beside(path): text for path, text in files.items()}

    def _free_folder(self, name: str) -> str:
        """One that is neither the user's nor ignored."""
        names = itertools.chain([name, f"gate-{name}"], (f"gate-{name}-{number}" for number in range(2, 10)))
        for each in names:
            if not self.workspace.has(self._beside(each)) and not self.workspace.ignores(self._beside(f"{each}/a.yml")):
                return each
        raise UsageError("git ignores new .yml files here, so the gate could not read its own. Change .gitignore.")

    def _ignore_reports(self) -> None:
        is_listed = "gate-out" in (line.strip().strip("/") for line in self.workspace.lines(".gitignore"))
        is_ignored = is_listed or self.workspace.ignores(self._beside("gate-out/run.json"))
        self.workspace.append(".gitignore", [] if is_ignored else ["gate-out/"])

    def _advice(self, found: Survey | None, owners: str | None) -> list[str]:
        advice = [f"Confirm what is marked `Confirm` in {self.config}.", *found.notes] if found else []
        if self.model and not (found and not all(it.is_program for it in found.agents)):
            advice.append("--model was not used: " + ("a program names its own." if found else "gate.yml exists."))
        return [*advice, *filter(None, [owners]), "Add the secret OPENAI_API_KEY on GitHub, and require `Agent gate`."]

    def _beside(self, path: str) -> str:
        return posixpath.join(posixpath.dirname(self.config), path)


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


def _runtimes(project: Project) -> set[str]:
    agents, tools = project.config.agents.values(), project.config.tools.values()
    commands = [*(agent.command for agent in agents), *(tool.mcp for tool in tools)]
    runtimes = {"node" if command[0] in ("node", "npx", "npm") else "python" for command in commands if command}
    functions = [*(agent.python for agent in agents), *(tool.python for tool in tools)]
    return runtimes | {"python" for function in functions if function}


def _own_paths(project: Project, new: list[str]) -> list[str]:
    """The gate's files, or their folders where those are not that of gate.yml."""
    home = posixpath.dirname(project.path)
    cases = [case for case in project.cases.values() if not case.attack]
    inner = {path for case in cases for path in (case.place.path, *case.fixture_files)}
    folders = {path if posixpath.dirname(path) in (home, "") else f"{posixpath.dirname(path)}/" for path in inner}
    adapters = [path for path in new if path.endswith(".py")]
    return [project.path, *filter(None, [project.acceptances_path]), *adapters, *sorted(folders)]


def _described(agent: FoundAgent) -> str:
    return f"Found {agent.name}: {agent.origin}"
