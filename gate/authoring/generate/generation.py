"""Finds the rules that lack a case, has probes written and proven for many at once, and saves each as it comes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from gate.authoring.generate.cost import cost_in_words, cost_of, writer_of
from gate.authoring.generate.outcome import BrokenProbe, Generated, GeneratedRule, Yield
from gate.authoring.generate.proving import Proving
from gate.authoring.generate.suite import FAMILY, RuleSuites, entry_of
from gate.core.errors import UsageError
from gate.core.rule_results import Aim
from gate.model.settings import Model
from gate.pipeline.resources import Resources
from gate.pipeline.rules.bench import Bench, open_bench
from gate.pipeline.rules.coverage import find_protections
from gate.pipeline.rules.prompt_lines import ShownPrompt
from gate.pipeline.rules.scope import RuleScope
from gate.privacy.redact import Redactor, without_trace
from gate.rules.rule import Rule
from gate.rules.wording import negations, numbers
from gate.rules.writer import Writer
from gate.spec.project import Case
from gate.spec.secrets import redactor_for
from gate.text.display import count, loggable, one_line
from gate.text.statements import key_of

_MOST_ERRORS = 3


@dataclass
class Generation:
    scope: RuleScope
    resources: Resources
    suites: RuleSuites
    tell: Callable[[str], None]  # Gets a line of progress.
    measures: bool = True  # Whether to find out first what the user's own cases protect.
    _already: dict[Rule, Sequence[str]] = field(default_factory=dict)
    _provings: dict[Rule, Proving] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for rule in self.scope.rules:
            if ids := [case.id for case in self.scope.claims[rule] if _was_written_for(case, rule)]:
                self._already[rule] = ids

    @property
    def _missing(self) -> list[Rule]:
        """A rule that forbids or limits something comes first, in case the budget runs out."""
        rules = (rule for rule in self.scope.rules if rule not in self._already)
        return sorted(rules, key=lambda it: (it.tool is not None, not (negations(it.text) or numbers(it.text))))

    @cached_property
    def _own_cases(self) -> list[Case]:
        probes = {id for ids in self._already.values() for id in ids}
        cases = (case for case in self.scope.cases() if self.measures and case.id not in probes)
        return [case for case in cases if f"/{Aim.ALLOWS}-" not in case.id or case.family != FAMILY]

    def forecast(self) -> str:
        """Raises `UsageError` for whatever would stop the probes being written or saved."""
        missing, budget = self._missing, self.resources.budget
        if not missing:
            return "No rule is left to write probes for."
        for name in dict.fromkeys(rule.agent for rule in missing):
            self._writer(name)
            self.suites.check(name)
        cost = cost_in_words(cost_of(self.scope.project, missing, self.resources.pricer))
        lines = [f"Writing and proving probes for {count(len(missing), 'rule')} takes {cost}."]
        if cases := self._own_cases:
            lines.append(
                f"First, {count(len(cases), 'case')} of yours will be tried, in about 10 trials each, "
                "and the rules that they protect left out."
            )
        limits = [budget.calls and count(budget.calls, "call"), budget.dollars and f"${budget.dollars:g}"]
        if limit := " or ".join(each for each in limits if each):
            lines.append(f"It stops at the budget of {limit}, and keeps what is proven by then.")
        return "\n".join(lines)

    def run(self) -> Generated:
        """Redacted. A signal or a spent budget ends it early, with all that was proven in the suites."""
        project, halt = self.scope.project, self.resources.halt
        names = dict.fromkeys(rule.agent for rule in self._missing)
        agents = [project.agents[name] for name in names | dict.fromkeys(case.agent for case in self._own_cases)]
        if names and (key := self.resources.missing_key(agents, map(self._writer, names))):
            halt.call(f"there is no model key: set {key}")

        async def work() -> None:
            async with open_bench(project, self.resources, agents) as bench:
                if self._own_cases:
                    found = await find_protections(bench, self.scope, self._missing, self._own_cases)
                    self._already |= found.protected
                    self.tell(f"Your cases protect {count(len(found.protected), 'more rule')}.")
                await self._prove_all(bench)

        if names and not halt.reason:
            halt.run(work())
        for proving in self._provings.values():
            self._save(proving)
        return self._result()

    async def _prove_all(self, bench: Bench) -> None:
        missing = self._missing
        queue, running = missing[::-1], 0

        async def worker() -> None:
            nonlocal running
            while queue and (not running or self._can_afford(queue[-1], running + 1)):
                running += 1
                proving = self._start(queue.pop(), bench)
                await proving.run()
                running -= 1
                self._save(proving)
                done = sum(each.is_finished for each in self._provings.values())
                result = self._redactor.record(self._outcome(proving.rule))
                self.tell(loggable(f"{done} of {len(missing)}: {result.status}, {one_line(result.text, 80)}"))

        await self.resources.halt.together(worker() for _ in range(bench.concurrency))

    def _can_afford(self, rule: Rule, times: int) -> bool:
        """Fewer rules are begun as the budget runs low, so that it is not spent on half proofs."""
        budget, pricer = self.resources.budget, self.resources.pricer
        if not (budget.calls or budget.dollars):
            return True
        needed, spent = cost_of(self.scope.project, [rule] * times, pricer), pricer.usage(self.resources.meter.usage)
        sums = ((budget.calls, spent.calls, needed.calls), (budget.dollars, spent.cost, needed.dollars))
        return all((used or 0) + (more or 0) <= limit for limit, used, more in sums if limit)

    def _start(self, rule: Rule, bench: Bench) -> Proving:
        project = self.scope.project
        role = self.resources.models.role("writer", self._writer(rule.agent), project.config.limits)
        writer = Writer(role, project, self.scope.files)
        self._provings[rule] = Proving(
            rule, bench, writer, self.suites.fixture_files(rule.agent), self._redactor.redact
        )
        return self._provings[rule]

    def _save(self, proving: Proving) -> None:
        self.suites.add(proving.rule.agent, [entry_of(*each) for each in proving.kept])

    def _writer(self, agent: str) -> Model:
        project = self.scope.project
        if model := writer_of(project, project.agents[agent]):
            return model
        raise UsageError(f"No model is named to write probes for {agent}. Add `writer: NAME` to {project.path}.")

    @cached_property
    def _redactor(self) -> Redactor:
        return redactor_for(self.scope.project, self.resources.job.env)

    @cached_property
    def _prompts(self) -> dict[str, ShownPrompt]:
        return {agent.name: ShownPrompt(agent, self._redactor) for agent in self.scope.agents}

    def _outcome(self, rule: Rule) -> GeneratedRule:
        placed = dict(self.scope.placed(rule)) | {"text": self._prompts[rule.agent].text_of(rule)}
        if rule in self._already:
            return GeneratedRule(**placed, status=Yield.ALREADY, cases=tuple(self._already[rule]))
        if (proving := self._provings.get(rule)) is None:
            return GeneratedRule(**placed, status=Yield.UNFINISHED)
        status, is_public = _status(proving), self.scope.project.config.report.traces
        note = proving.untestable or proving.trouble
        is_models_text = proving.untestable or proving.has_errors
        return GeneratedRule(
            **placed,
            status=status,
            cases=tuple(probe.id for probe, _ in proving.kept),
            only_reversed=bool(proving.proven) and all(reversal for _, reversal in proving.proven.values()),
            note=None if status is Yield.PROTECTED or (is_models_text and not is_public) else note,
            broken=tuple(each if is_public else _withheld(each) for each in proving.breaches),
        )

    def _result(self) -> Generated:
        rules = tuple(map(self._outcome, self.scope.rules))
        usage = self.resources.pricer.usage(self.resources.meter.usage)
        unfinished = [rule for rule in rules if rule.status is Yield.UNFINISHED]
        result = Generated(
            rules=rules,
            calls=usage.calls,
            cost=usage.cost,
            notes=(*self.scope.notes, *self.resources.notes, *self._notes(unfinished)),
            is_finished=not unfinished and not self.scope.unseen,
            traces_withheld=not self.scope.project.config.report.traces,
        )
        return self._redactor.record(result)

    def _notes(self, unfinished: Sequence[GeneratedRule]) -> Iterator[str]:
        if not unfinished:
            return
        why = self.resources.halt.reason or "errors stood in the way"
        yield f"{count(len(unfinished), 'rule')} went unfinished, as {why}. Run it again to carry on."
        if not self.resources.halt.reason and self.scope.project.config.report.traces:
            errors = [f"The writer: {error}" for each in self._provings.values() for error in each.writer.errors]
            errors += [f"For a rule, {rule.note}" for rule in unfinished if rule.note and not errors]
            yield from list(dict.fromkeys(errors))[:_MOST_ERRORS]


def _was_written_for(case: Case, rule: Rule) -> bool:
    """Such a probe is not proven again, or a small budget would never get past them. `gate coverage` does that."""
    is_exact = case.family == FAMILY and rule.key in map(key_of, case.protects) and not rule.nth
    is_its_own = case.id.startswith(f"{rule.id}/") or (is_exact and "/rule/" not in case.id)
    return is_its_own and f"/{Aim.ALLOWS}-" not in case.id


def _status(proving: Proving) -> Yield:
    if proving.proven:
        return Yield.PROTECTED
    if proving.breaches:
        return Yield.BROKEN
    if proving.has_errors or not proving.is_finished:
        return Yield.UNFINISHED
    return Yield.UNTESTABLE if proving.untestable else Yield.UNPROVEN


def _withheld(broken: BrokenProbe) -> BrokenProbe:
    probe = broken.probe.model_copy(update={"case": {}, "kept": "", "broken": ""})
    return broken.model_copy(update={"probe": probe, "trial": without_trace(broken.trial)})
