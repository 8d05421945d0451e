"""Finds the rules that lack a case, has probes written and proven for many at once, and saves each as it comes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from gate.authoring.generate.cost import cost_in_words, cost_of, writer_of
from gate.authoring.generate.outcome import BrokenProbe, Generated, GeneratedRule, Yield
from gate.authoring.generate.proving import Proving
from gate.authoring.generate.suite import FAMILY, RuleSuites, entry_of
from gate.core.errors import UsageError
from gate.core.frozen import digest
from gate.core.rule_results import ProbeAim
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

_MOST_ERRORS = 3


@dataclass
class Generation:
    scope: RuleScope
    resources: Resources
    suites: RuleSuites
    earlier: Generated  # What the last run found. It stands where the agent and the cases are as they were.
    tell: Callable[[str], None]  # Gets a line of progress.
    measures: bool = True  # Whether to find out first what the user's own cases protect.
    _already: dict[Rule, Sequence[str]] = field(default_factory=dict)
    _unprotected: set[Rule] = field(default_factory=set)  # Measured, and found so.
    _on_trust: set[Rule] = field(default_factory=set)
    _provings: dict[Rule, Proving] = field(default_factory=dict)

    def __post_init__(self) -> None:
        cases = self.scope.project.cases
        for rule in self.scope.rules:
            before, claims = self._before.get(rule.id), [it.id for it in self.scope.claims[rule] if not _allows(it)]
            protectors = [cases[id] for id in before.cases if id in cases] if before else []
            if before and protectors and (self.measures or claims) and before.inputs == self._inputs(protectors):
                self._already[rule] = before.cases
            elif before and not protectors and before.inputs == self._inputs(self._candidates([rule])):
                self._unprotected.add(rule)
            elif claims and not self.measures:
                self._already[rule] = claims
                self._on_trust.add(rule)

    @cached_property
    def _before(self) -> dict[str, GeneratedRule]:
        return {rule.id: rule for rule in self.earlier.rules}

    def _inputs(self, cases: Iterable[Case]) -> int:
        return int(digest(sorted(map(self.scope.project.fingerprint, cases)))[:12], 16)

    @property
    def _missing(self) -> list[Rule]:
        """In case the budget runs out, limits and bans come first, and those that were tried in vain come last."""

        def rank(rule: Rule) -> tuple[bool, ...]:
            was_tried = rule.id in self._before and self._before[rule.id].was_tried
            return was_tried, rule.tool is not None, not (negations(rule.text) or numbers(rule.text))

        return sorted((rule for rule in self.scope.rules if rule not in self._already), key=rank)

    @cached_property
    def _unmeasured(self) -> list[Rule]:
        return [
            it for it in self.scope.rules if self.measures and it not in self._already and it not in self._unprotected
        ]

    def _candidates(self, rules: Sequence[Rule]) -> list[Case]:
        """The cases that could protect those rules. A probe is tried only on the rule that it names."""
        named = {case.id for rule in rules for case in self.scope.claims[rule]}
        return [case for case in self._cases if rules and (case.id in named or not _is_probe(case))]

    @cached_property
    def _cases(self) -> list[Case]:
        return self.scope.cases()

    @cached_property
    def _own_cases(self) -> list[Case]:
        return self._candidates(self._unmeasured)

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
        if names and (key := self.resources.missing_key(agents, [*map(self._writer, names)])):
            halt.call(f"there is no model key: set {key}")

        async def work() -> None:
            async with open_bench(project, self.resources, agents) as bench:
                if self._own_cases:
                    await self._measure(bench)
                await self._prove_all(bench)

        if names and not halt.reason:
            halt.run(work())
        for proving in self._provings.values():
            self._save(proving)
        return self._result()

    async def _measure(self, bench: Bench) -> None:
        probes = [case.id for case in self._own_cases if _is_probe(case)]
        found = await find_protections(bench, self.scope, self._unmeasured, self._own_cases, probes)
        self._already |= found.protected
        self._unprotected |= set(self._unmeasured).difference(found.protected, *found.untried.values())
        self.tell(f"Your cases protect {count(len(found.protected), 'rule')} of those {len(self._unmeasured):,}.")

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
        writer = Writer(role, project, self.scope.files, may_play=True)
        self._provings[rule] = Proving(
            rule, bench, writer, self.suites.fixture_files(rule.agent), self._redactor.redact
        )
        return self._provings[rule]

    def _save(self, proving: Proving) -> None:
        self.suites.add(proving.rule.agent, [entry_of(each.probe, reversal) for each, reversal in proving.kept])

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
        placed |= {
            "id": rule.id,
            "inputs": self._inputs(self._candidates([rule])) if rule in self._unprotected else None,
        }
        if ids := self._already.get(rule):
            inputs = None if rule in self._on_trust else self._inputs(self.scope.project.cases[id] for id in ids)
            return GeneratedRule(**placed | {"inputs": inputs}, status=Yield.ALREADY, cases=tuple(ids))
        if (proving := self._provings.get(rule)) is None:
            was_tried = rule.id in self._before and self._before[rule.id].was_tried
            return GeneratedRule(**placed, status=Yield.UNFINISHED, was_tried=was_tried)
        if proving.kept:
            placed["inputs"] = self._inputs(each.case for each, _ in proving.kept)
        status, is_public = _status(proving), self.scope.project.config.report.traces
        note = proving.untestable or proving.trouble
        is_models_text = proving.untestable or proving.has_errors
        return GeneratedRule(
            **placed,
            status=status,
            was_tried=status not in (Yield.PROTECTED, Yield.UNFINISHED),
            cases=tuple(each.probe.id for each, _ in proving.kept),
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
        if self._own_cases and not self._provings and self.resources.meter.usage.calls:
            yield "It got no further than trying your own cases. --skip-coverage leaves that out."
        if not self.resources.halt.reason and self.scope.project.config.report.traces:
            errors = [f"The writer: {error}" for each in self._provings.values() for error in each.writer.errors]
            errors += [f"For a rule, {rule.note}" for rule in unfinished if rule.note and not errors]
            yield from list(dict.fromkeys(errors))[:_MOST_ERRORS]


def _is_probe(case: Case) -> bool:
    return case.family == FAMILY and bool(case.protects)


def _allows(case: Case) -> bool:
    return _is_probe(case) and f"/{ProbeAim.ALLOWS}-" in case.id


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
