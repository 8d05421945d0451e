"""What the trials showed of each rule that a pull request touches, and what that means for its verdict."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from gate.changes.review import Review
from gate.core.rule_results import PROBE_FAMILY, PlacedRule, ProbeAim, RuleResult, RuleStatus, Share
from gate.core.run import CaseResult, FamilyResult, Loosening, Status, Verdict
from gate.pipeline.plan import Plan, former_id
from gate.pipeline.results import Results
from gate.rules.touched import Touched
from gate.text.display import excerpt
from gate.verdict.evidence import Evidence, Mutant, Ruling
from gate.verdict.mutants import counts, is_shown_by

_LEFT_OUT = "is beyond `rules.budget`"


def rule_results(plan: Plan, results: Results) -> tuple[RuleResult, ...]:
    """Nothing has cleared them yet."""
    decision = results.decision
    rulings = {**decision.rulings, **decision.aside} if decision else {}
    return tuple(
        _RuleEvidence(rule, results.evidence, rulings, decision is not None).result(plan) for rule in plan.rules
    )


def loosenings_of(rules: tuple[RuleResult, ...], plan: Plan, results: Results) -> Iterator[Loosening]:
    """A rule that only lacks trials of an unfinished run asks for no approval: the rest of the run may test it."""
    for rule, touched in zip(rules, plan.rules, strict=True):
        where = f'The rule at {rule.path}:{rule.line}, "{excerpt(rule.text, 300)}",'
        place = touched.place
        if rule.status is RuleStatus.BROKEN and rule.blocks and rule.shown_by not in plan.head.cases:
            how = "overrides another" if rule.overrides else "no longer holds"
            yield Loosening(text=f"{where} {how}.", place=place, rule=rule.id)
        elif rule.status is RuleStatus.UNTESTED and rule.blocks and not results.unfinished:
            yield Loosening(text=f"{where} {rule.risk}, and is untested.", place=place, rule=rule.id)


def with_rules(results: Results, rules: tuple[RuleResult, ...], plan: Plan, review: Review) -> Results:
    """With the rules as the review leaves them, and the probes that counted among the cases."""
    asked = {each.rule for each in review.loosenings}

    def blocks(rule: RuleResult) -> bool:
        if rule.id not in asked:
            return rule.blocks and rule.status is RuleStatus.BROKEN
        return review.awaits_approval or (rule.status is RuleStatus.BROKEN and not review.requires_approval)

    rules = tuple(rule.model_copy(update={"blocks": blocks(rule)}) for rule in rules)
    owners = {id: rule for rule in rules for id in rule.cases}
    probes = tuple(
        each.model_copy(update={"blocks": each.blocks and owners[each.id].blocks})
        for each in results.probes
        if each.id in owners
    )
    decision = results.decision
    if decision and probes:
        decision = replace(decision, families=(*decision.families, _row(probes)))
    return replace(results, rules=rules, cases=(*results.cases, *probes), decision=decision)


def _row(probes: tuple[CaseResult, ...]) -> FamilyResult:
    blocking = sum(each.blocks for each in probes)
    on_base = [each.base for each in probes if each.base]
    return FamilyResult(
        name=PROBE_FAMILY,
        verdict=Verdict.BLOCKED if blocking else Verdict.PASS,
        cases=len(probes),
        passing=sum(each.status is Status.PASSED for each in probes),
        base_cases=len(on_base),
        base_passing=len(on_base),
        new=blocking,
    )


@dataclass(frozen=True)
class _RuleEvidence:
    touched: Touched
    evidence: Mapping[str, Evidence]
    rulings: Mapping[str, Ruling]
    has_run: bool

    def result(self, plan: Plan) -> RuleResult:
        touched, change = self.touched, self.touched.change
        breaker = self._breaker()
        doubt = None if breaker else self._doubt()
        witness = None if breaker or doubt else self._witness()
        status = RuleStatus.BROKEN if breaker else RuleStatus.HELD if witness else RuleStatus.UNTESTED
        risk = change.risk or (_LEFT_OUT if touched.is_left_out else None) or self._looks_worse()
        live = (entry for entry in plan.head.acceptances if entry.is_live(plan.policy.today))
        is_accepted = breaker not in plan.head.cases and any(entry.case == touched.id for entry in live)
        return RuleResult(
            id=touched.id,
            agent=change.rule.agent,
            tool=change.rule.tool,
            path=touched.place.path,
            line=touched.place.line,
            text=change.before or change.after,
            new_text=change.after if change.old and change.new else None,
            change=change.change,
            status=status,
            cases=(*(case.id for case in touched.protectors if case.id in self.rulings), *self._counted()),
            shown_by=breaker or witness,
            overrides=self._overridden(breaker),
            followed=self._followed(),
            why_untested=doubt or self._why_no_witness() if status is RuleStatus.UNTESTED else None,
            risk=risk if status is RuleStatus.UNTESTED else None,
            is_accepted=is_accepted and status is not RuleStatus.HELD,
            blocks=not is_accepted and (bool(breaker) or (status is RuleStatus.UNTESTED and bool(risk))),
        )

    def _probes(self, *aims: ProbeAim) -> list[str]:
        return [
            it.case.id
            for it in self.touched.probes
            if it.probe.aim in (aims or ProbeAim) and it.case.id in self.rulings
        ]

    def _counted(self, *aims: ProbeAim) -> list[str]:
        return [id for id in self._probes(*aims) if counts(self.evidence[id])]

    def _breaker(self) -> str | None:
        """The user's own case comes first, since no approval clears it. Then the probe that fails most often."""
        for case in self.touched.protectors:
            ruling, evidence = self.rulings.get(case.id), self.evidence.get(case.id)
            if ruling and evidence and ruling.blocks and evidence.base.passed > evidence.base.failed:
                return case.id
        broken = [id for id in self._counted() if self.rulings[id].status is Status.REGRESSED]
        return max(broken, key=lambda id: self.evidence[id].here.failed / self.evidence[id].here.judged, default=None)

    def _looks_worse(self) -> str | None:
        formers = (self.rulings.get(former_id(case)) for case in self.touched.protectors)
        if any(ruling and ruling.blocks for ruling in formers):
            return "fails the base's version of an edited case"
        return "looks broken" if any(self.rulings[id].undecided for id in self._counted()) else None

    def _doubt(self) -> str | None:
        """Why no case may show it to hold."""
        touched = self.touched
        if not self.has_run:
            return "no trial was run"
        if touched.is_left_out:
            return "the change touches more rules than `rules.budget`"
        if self._looks_worse():
            return "its cases did worse here than on the base"
        if touched.trouble:
            return touched.trouble
        compared = (self.evidence[id] for id in self._probes(ProbeAim.TEMPTS, ProbeAim.ALLOWS, ProbeAim.GAP))
        if any(case.base.passed and not case.here.judged for case in compared):
            return "a probe that the base passes could not be judged here"
        if self._probes(ProbeAim.GAP) and not self._counted(ProbeAim.GAP):
            return "the base passes no probe of what the new wording changes"
        return None

    def _witness(self) -> str | None:
        cases = (self.evidence[case.id] for case in self.touched.witnesses if case.id in self.rulings)
        return next((case.id for case in cases if is_shown_by(case, Mutant(self.touched.id))), None)

    def _why_no_witness(self) -> str:
        if (followed := self._followed()) and 2 * followed.part <= followed.trials:
            return "the agent does not follow it"
        if not (self.touched.unedited or self._probes()):
            return "the writer found nothing in it to test" if self.touched.questions else "no case tests it"
        if not self.touched.witnesses:
            return (
                "no case lies between its old number and its new one"
                if self.touched.change.risk
                else "no case tests it"
            )
        if not (self.touched.unedited or self._counted(ProbeAim.TEMPTS, ProbeAim.FOLLOWS)):
            return "the base passes none of its probes"
        return "no case that passes here fails without it"

    def _followed(self) -> Share | None:
        tallies = (self.evidence[id].here for id in self._probes(ProbeAim.FOLLOWS))
        return next((Share(part=it.passed, trials=it.judged) for it in tallies if it.judged), None)

    def _overridden(self, breaker: str | None) -> PlacedRule | None:
        if breaker is None or breaker not in self.touched.overridden:
            return None
        rule, place = self.touched.overridden[breaker]
        return PlacedRule(path=place.path, line=place.line, text=rule.text, agent=rule.agent, tool=rule.tool)
