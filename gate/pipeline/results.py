"""One case's ruling, evidence and trials, written down as a `CaseResult`."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from gate.changes.locate import locate
from gate.core.run import CaseResult, Cause, Mode, Place
from gate.pipeline.baseline import Stored
from gate.pipeline.job import Job
from gate.spec.project import Case
from gate.verdict.evidence import Culprit, Purpose, Ruling

if TYPE_CHECKING:
    from gate.pipeline.trials import TrialLog


@dataclass(frozen=True)
class Results:
    job: Job
    trials: "TrialLog"
    stored: Stored
    succeeded: Collection[str]  # The attacks that earlier runs saw succeed.
    _causes: dict[tuple[str, Culprit], Cause | None] = field(default_factory=dict)

    def of(self, case: Case, ruling: Ruling) -> CaseResult:
        head, evidence = self.trials.plan.head, self.trials.evidence[case.id]
        here = evidence.here + evidence.tally(Purpose.FAMILY)
        fresh = self.trials.of(case.id, Purpose.SCREEN, Purpose.RETEST, Purpose.FAMILY)
        known = self.stored.results.get(case.id) if ruling.against is Purpose.BASE else None
        remembered = known.trials if known else ()
        base_trials = self.trials.of(case.id, ruling.against, Purpose.FAMILY_BASE) + remembered
        earlier = self.stored.to_carry(case.id, here) if fresh and self.job.mode is not Mode.PR else None
        measured = None
        if known and not fresh and self.job.mode is Mode.BASELINE:  # Kept apart, so that the oldest can make way.
            here, earlier, measured = known.here, known.earlier, known.measured or self.stored.created
        cause = self._cause(case.agent, ruling.culprit) if ruling.culprit else None
        return CaseResult(
            id=case.id,
            family=case.family,
            status=ruling.status,
            agent=case.agent,
            kind=case.kind,
            level=case.level,
            place=case.place,
            agent_place=case.place if case.attack else head.agents[case.agent].place,
            generated=case.attack is not None,
            has_succeeded=case.attack is not None and (case.id in self.succeeded or bool(here.failures)),
            fingerprint=head.fingerprint(case),
            blocks=ruling.blocks,
            note=ruling.note,
            rule=ruling.rule,
            unproven=ruling.unproven,
            cause=cause,
            cause_not_found=ruling.culprit is not None and cause is None,
            here=here,
            base=evidence.against(ruling.against) + evidence.tally(Purpose.FAMILY_BASE) if evidence.on_base else None,
            earlier=earlier,
            measured=measured,
            trials=fresh or remembered,
            base_trials=base_trials if evidence.on_base else (),
            acceptances=evidence.acceptances,
        )

    def _cause(self, agent: str, culprit: Culprit) -> Cause | None:
        if (agent, culprit) not in self._causes:
            cause = None
            for index in sorted(culprit.edits, reverse=True):
                cause = self._located(agent, index, along_with=cause, is_only_one=culprit.is_only_one)
            self._causes[agent, culprit] = cause
        return self._causes[agent, culprit]

    def _located(self, agent: str, index: int, *, along_with: Cause | None, is_only_one: bool) -> Cause:
        assert self.job.base is not None
        assert self.job.base.snapshot is not None
        edits = self.trials.plan.agent_changes[agent].edits
        edit = edits[index]
        place = edit.place or locate(edit, edits, self.job.config, self.job.snapshot, self.job.base.snapshot)
        place = place or Place(path=self.job.config)
        return Cause(path=place.path, line=place.line, diff=edit.diff, along_with=along_with, is_only_one=is_only_one)
