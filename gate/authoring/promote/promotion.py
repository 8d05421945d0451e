"""Failed traces to the files of their cases. It writes nothing: the command line and the Action each do that."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from gate.authoring.promote.draft import draft
from gate.authoring.promote.expectations import Item
from gate.authoring.promote.failed_trace import FailedTrace, NoCase
from gate.authoring.promote.suite_files import SuiteFiles, tool_names
from gate.authoring.promote.summary import Promotion
from gate.authoring.promote.validate import covers, input_key, require_delivered, require_failing
from gate.authoring.record.calls import redactor_for
from gate.changes.lint.rules import lint
from gate.core.errors import UsageError
from gate.core.problem import quoted, suggest
from gate.core.run import Kind
from gate.core.snapshot import Overlay, Snapshot
from gate.core.trace import StepKind
from gate.live.drift.conversation import BadLine
from gate.pipeline.score import AskJudge
from gate.pipeline.sides import load
from gate.privacy.pseudonyms import Pseudonyms
from gate.privacy.redact import Redactor
from gate.spec.project import Agent, Case, Project
from gate.text.visible import one_line


@dataclass(frozen=True)
class Options:
    agent: str | None = None  # For the conversations, which do not say whose they are.
    to: str | None = None  # From the repository's root.
    expect: Sequence[Item] = ()  # For every case.
    limit: int = 50


def promote(
    failures: Iterable[FailedTrace | BadLine],
    snapshot: Snapshot,
    config: str,
    env: Mapping[str, str],
    options: Options | None = None,
    ask_judge: AskJudge | None = None,
) -> Promotion:
    """`env` is read only for the secrets to hide. Raises `UsageError`."""
    project, options = load(snapshot, config), options or Options()
    if options.agent and options.agent not in project.config.agents:
        raise UsageError(f"There is no agent {quoted(options.agent)}. {suggest(options.agent, project.config.agents)}")
    files = SuiteFiles(project, snapshot, options.to)
    promoter = _Promoter(project, files, redactor_for(project, env), options, ask_judge)
    for failed in failures:
        promoter.take(failed)
    files.verify()
    if files.written:
        after = Overlay(files.written, snapshot)
        # Loading comes first: never hand over what would not load. A real call may not fit the tool's definition.
        lints = (each for each in lint(load(after, config), after, project, snapshot) if each.blocks)
        promoter.result.faults.extend(one_line(f"{each.place.path}:{each.place.line}: {each.text}") for each in lints)
    promoter.result.files.update(files.written)
    promoter.result.unlisted.extend(files.relative(path) for path in files.written if not files.is_listed(path))
    return promoter.result


@dataclass
class _Promoter:
    project: Project
    files: SuiteFiles
    redactor: Redactor
    options: Options
    ask_judge: AskJudge | None
    result: Promotion = field(default_factory=Promotion)
    _by_input: dict[tuple[str, ...], list[Case]] = field(default_factory=lambda: defaultdict(list))

    def __post_init__(self) -> None:
        for case in self.project.cases.values():
            if not case.attack:
                self._by_input[input_key(case.agent, case.turns)].append(case)

    def take(self, failed: FailedTrace | BadLine) -> None:
        if isinstance(failed, BadLine):
            self.result.refused.append(self._shown(str(failed)))
        elif len(self.result.added) >= self.options.limit:
            self.result.over_limit += 1
        else:
            try:
                self._add(failed)
            except NoCase as why:
                self.result.refused.append(self._shown(f"{failed.id}: {why}"))

    def _add(self, failed: FailedTrace) -> None:
        known = self.project.cases.get(failed.id) if failed.source == "failure" else None
        if known and not known.attack:
            self.result.duplicates.append(known.id)
            return
        agent = self._agent(failed, known)
        new = draft(failed, agent, known, self.options.expect, self.redactor)
        case, kind = self.files.loaded(new.entry, agent), Kind.ADVERSARIAL if new.is_attack else Kind.SENTINEL
        if case.uses_judge and self.project.config.judging_model is None:
            raise NoCase("Its check needs a model to judge it. Add `judge: NAME` to gate.yml.")
        path = self.files.path_for(agent, kind)
        as_asked = input_key(agent.name, (step.text for _, step in failed.trace.of_kind(StepKind.USER)))
        key = input_key(agent.name, case.turns)
        held = (each for each in self.files.held(path, agent) if input_key(each.agent, each.turns) == key)
        for old in (*self._by_input.get(key, ()), *self._by_input.get(as_asked, ()), *held):
            if old.id == case.id or covers(old, case, (new.trace, failed.trace), is_attack=new.is_attack):
                self.result.duplicates.append(old.id)
                return
        if case.id in self.project.cases:  # It was promoted before, and has been edited since.
            self.result.duplicates.append(case.id)
            return
        require_failing(case, new.trace, failed, self.ask_judge)
        require_delivered(case, new.trace, agent)
        self.files.add(path, new.entry, case, kind)
        self._by_input[key].append(case)
        self.result.added.append((path, case))

    def _agent(self, failed: FailedTrace, known: Case | None) -> Agent:
        agents = {name: self.project.agents[name] for name in self.project.config.agents}
        name = known.agent if known else failed.agent if failed.agent in agents else self.options.agent
        if name or len(agents) == 1:
            return agents[name or next(iter(agents))]
        called = {step.tool for _, step in failed.trace.of_kind(StepKind.CALL)}
        fitting = [each for each in agents.values() if (tools := tool_names(each)) is None or called <= set(tools)]
        # A deployed agent reads no fixture, and users talk to the agent that delegates.
        fitting = [each for each in fitting if each.calls_a_model] or fitting
        fitting = [each for each in fitting if not any(each in other.team[1:] for other in fitting)]
        fitting = [each for each in fitting if each.prompt and each.prompt in failed.trace.system] or fitting
        if len(fitting) != 1:
            raise NoCase("Its tools and prompt do not show whose conversation it is. Name the agent with --agent.")
        return fitting[0]

    def _shown(self, text: str) -> str:
        return one_line(Pseudonyms(self.redactor).replaced(text))
