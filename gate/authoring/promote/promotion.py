"""Failed traces to the files of their cases. It writes nothing: the command line and the Action each do that."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from gate.authoring.promote.draft import broken_always, draft, require_delivered, require_failing
from gate.authoring.promote.expectations import Item, NoCase
from gate.authoring.promote.sources import FailedTrace
from gate.authoring.promote.suite_files import SuiteFiles, tool_names
from gate.authoring.record.recording import exchanges_in
from gate.cases.sources import load
from gate.changes.lint.rules import lint
from gate.checks.trial import judge_trial
from gate.core.errors import UsageError, quoted, suggest
from gate.core.json_values import walk
from gate.core.repository.snapshot import Overlay, Snapshot
from gate.core.run import Kind
from gate.core.trace import Outcome, StepKind, Trace
from gate.live.drift.conversation import BadLine
from gate.live.private import public_in
from gate.pipeline.score import AskJudge
from gate.privacy.pseudonyms import Pseudonyms, content_of
from gate.privacy.redact import Redactor, json_or_text
from gate.spec.project import Agent, Case, Project
from gate.spec.secrets import redactor_for
from gate.text.display import as_json, count, first, listing, one_line

_MOST_LISTED = 20


@dataclass(frozen=True)
class Options:
    agent: str | None = None  # For the conversations, which do not say whose they are.
    to: str | None = None  # From the repository's root.
    expect: Sequence[Item] = ()  # For every case.
    limit: int = 50
    keep: Sequence[str] = ()  # Fields and tools whose values are not private.
    keep_wording: bool = False  # Nor are the lower-case words of questions and planted orders.


@dataclass
class Promotion:
    files: dict[str, bytes] = field(default_factory=dict)  # Whole, by their paths from the repository's root.
    added: list[tuple[str, Case]] = field(default_factory=list)  # Each with its file.
    duplicates: list[str] = field(default_factory=list)  # For each such trace, the id of the case that covers it.
    refused: list[str] = field(default_factory=list)  # Why, in a redacted line each.
    unlisted: list[str] = field(default_factory=list)  # Files that no `suites` glob matches, relative to gate.yml.
    faults: list[str] = field(default_factory=list)  # What `gate lint` would block in the new cases.
    over_limit: int = 0

    def summary(self, verb: str = "Added") -> str:
        """Plain, redacted text that quotes users: fence it before it goes into Markdown."""
        lines = []
        for path in self.files:
            cases = [_case_line(case) for within, case in self.added if within == path]
            lines += _section(f"{verb} {count(len(cases), 'case')} to {path}:", cases)
        lines += [f"No pull request runs it yet. Add {path} to `suites` in gate.yml." for path in self.unlisted]
        if self.faults:
            lines += _section("These would block a pull request, so fix them:", self.faults)
        if self.duplicates:
            ids = listing(list(dict.fromkeys(self.duplicates)), str)
            lines.append(f"Left out {count(len(self.duplicates), 'duplicate')} of {ids}.")
        if self.refused:
            lines += _section(f"Not promoted ({len(self.refused):,}):", self.refused)
        if self.over_limit:
            lines.append(f"The limit was reached with {count(self.over_limit, 'failed trace')} left. Raise --limit.")
        return "\n".join(lines) or "Nothing failed its checks or was rated badly, so there is nothing to promote."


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
        self._public = replace(public_in(self.project), fields=self.options.keep, wording=self.options.keep_wording)
        for case in self.project.cases.values():
            if not case.attack and not case.user:
                self._by_input[_input_key(case.agent, case.turns)].append(case)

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
        if known and known.user:  # Its conversation is frozen: what the user said becomes a fixed input.
            said = tuple(step.text for _, step in failed.trace.of_kind(StepKind.USER))
            known = replace(known, user=None, turns=said)
        elif known and not known.attack:
            self.result.duplicates.append(known.id)
            return
        agent = self._agent(failed, known)
        new = draft(failed, agent, known, self.options.expect, self.redactor, self._public)
        case, kind = self.files.loaded(new.entry, agent), Kind.ADVERSARIAL if new.is_attack else Kind.SENTINEL
        if case.uses_judge and self.project.config.judging_model is None:
            raise NoCase("Its check needs a model to judge it. Add `judge: NAME` to gate.yml.")
        path = self.files.path_for(agent, kind)
        as_asked = _input_key(agent.name, (step.text for _, step in failed.trace.of_kind(StepKind.USER)))
        key = _input_key(agent.name, case.turns)
        held = (each for each in self.files.held(path, agent) if _input_key(each.agent, each.turns) == key)
        for old in (*self._by_input.get(key, ()), *self._by_input.get(as_asked, ()), *held):
            if old.id == case.id or _covers(old, case, (new.trace, failed.trace), is_attack=new.is_attack):
                self.result.duplicates.append(old.id)
                return
        if case.id in self.project.cases:  # It was promoted before, and has been edited since.
            self.result.duplicates.append(case.id)
            return
        require_failing(case.with_always(broken_always(failed, agent)), new.trace, failed, self.ask_judge)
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


def _input_key(agent: str, turns: Iterable[str]) -> tuple[str, ...]:
    """The same whatever the letter case, spacing and closing punctuation."""
    plain = (" ".join(unicodedata.normalize("NFKC", turn).casefold().split()) for turn in turns)
    return agent, *(re.sub(r"[\s?!.]{1,20}\Z", "", turn) for turn in plain)


def _covers(old: Case, new: Case, traces: Sequence[Trace], *, is_attack: bool) -> bool:
    """For two cases with one input. An attack is in the tool results, so another payload makes another case."""
    if old.plant != new.plant or list(map(content_of, old.history)) != list(map(content_of, new.history)):
        return False
    if is_attack:
        held = {as_json(each.result) for each in (*old.fixtures, *old.suite_fixtures)}
        is_same = [each.fingerprint for each in old.fixtures] == [each.fingerprint for each in new.fixtures]
        if not is_same and not any(_results(trace) <= held for trace in traces):
            return False
    elif old.source and _shape(old) != _shape(new):  # Two customers may have one stand-in, and fail in different ways.
        return False
    if {check.rule for check in new.checks} <= {check.rule for check in old.checks}:
        return True
    return any(judge_trial(trace, old.checks, before_judge=True).outcome is Outcome.FAILED for trace in traces)


def _shape(case: Case) -> set[object]:
    fields = ((it.tool, route) for it in case.fixtures for route, _ in walk(it.result) if it.error is None)
    return {(tool, *(key for key in route if isinstance(key, str))) for tool, route in fields}


def _results(trace: Trace) -> set[str]:
    return {as_json(json_or_text(each.result.text)) for each in exchanges_in(trace) if not each.result.miss}


def _section(title: str, items: Sequence[str]) -> list[str]:
    return [title, *first(items, "  {}".format, _MOST_LISTED)]


def _case_line(case: Case) -> str:
    return f"{case.id}: {one_line('; '.join(check.rule for check in case.checks), 160)}"
