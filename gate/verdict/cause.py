"""Finds the edit that broke a case, by running the base's agent with only some of the change's edits.

The search is written as if each answer were known. Where the trials so far do not give one, it stops and asks for more;
the next call starts again from the top, and gets further.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from math import ceil, log

from gate.core.run import Status
from gate.verdict.evidence import NO_TRIALS, Culprit, Evidence, Policy, RuleFilter, Ruling, TrialRequest, count

# The odds at which a set of edits is taken to fail or to pass.
# A bisection that goes astray is caught by the proof, and tried again with care.
BISECTION_ODDS = (20, 400)
PROOF_ODDS = 100
SURPRISE_ODDS = 3_000  # For what is rarer than a misread set of edits: two edits that share the blame.
CONTROL_TRIALS = 16
MOST_SEARCHES = 3  # For each agent. Its other cases are only tried against the causes that those find.

Edits = frozenset[int]


class _Unknown(Exception):
    def __init__(self, request: TrialRequest | None) -> None:
        self.request = request  # None when no more trials can be had.


def find_culprits(
    cases: Collection[Evidence], rulings: Mapping[str, Ruling], policy: Policy
) -> dict[str, Culprit] | list[TrialRequest]:
    by_agent: dict[str, list[_Search]] = defaultdict(list)
    for case in cases:
        if rulings[case.id].status is Status.REGRESSED and case.agent_edits and policy.cause_trials:
            by_agent[case.agent].append(_Search.of(case, rulings[case.id], policy))
    culprits: dict[str, Culprit] = {}
    requests: list[TrialRequest] = []
    for searches in by_agent.values():
        requests += _explain(searches, culprits, policy.cause_trials)
    return requests or culprits


def _explain(searches: list["_Search"], culprits: dict[str, Culprit], budget: int) -> list[TrialRequest]:
    """Fills in what is settled, and returns the trials that the rest is waiting for. The clearest case goes first."""
    budget -= sum(search.spent for search in searches)
    known: list[Edits] = []
    requests: list[TrialRequest] = []
    searched = 0
    for search in sorted(searches, key=lambda search: (search.when_sound - search.when_broken, search.case.id)):
        is_searching = False
        try:
            culprit = search.among(known)
            if culprit is None and not requests and searched < MOST_SEARCHES:
                is_searching, searched = True, searched + 1
                culprit = search.afresh()
                known += [culprit.edits] if culprit.edits else []
        except _Unknown as unknown:
            culprit = None
            if unknown.request and unknown.request.trials <= budget:
                requests.append(unknown.request)
                budget -= unknown.request.trials
                if is_searching:  # What it finds may save the others a search.
                    break
        culprits[search.case.id] = culprit or Culprit()
    return requests


@dataclass(frozen=True)
class _Search:
    case: Evidence
    is_counted: RuleFilter
    when_broken: float  # The chance that a trial fails.
    when_sound: float

    @classmethod
    def of(cls, case: Evidence, ruling: Ruling, policy: Policy) -> "_Search":
        is_counted = ruling.rule.__eq__ if ruling.rule else case.unaccepted(policy.today)
        here = count(case.here, is_counted)
        control = NO_TRIALS if case.edited else case.tally(frozenset())
        base = count(case.against(ruling.against) + control, is_counted)
        # Luck helped to make the case block, so both rates are drawn towards each other.
        # No one trial settles a set of edits.
        when_broken = min(0.85, max(0.2, here.failed / (here.trials + 2)))
        when_sound = max((base.failed + 0.5) / (base.trials + 1), when_broken / 9)
        return cls(case, is_counted, when_broken, min(when_sound, when_broken * 0.6))

    @property
    def everything(self) -> Edits:
        return frozenset(range(self.case.agent_edits))

    @property
    def spent(self) -> int:
        tallies = (tally for purpose, tally in self.case.tallies.items() if isinstance(purpose, frozenset))
        return sum(tally.judged + tally.undelivered + tally.errored for tally in tallies)

    def among(self, known: list[Edits]) -> Culprit | None:
        if self._fails(frozenset(), PROOF_ODDS):
            return Culprit()  # The edit to the case itself did it.
        return next(filter(None, map(self._proven, known)), None)

    def afresh(self) -> Culprit:
        for odds in BISECTION_ODDS:
            last = self._tipping_edit(self.case.agent_edits, frozenset(), odds)
            if culprit := self._proven(frozenset({last})):
                return culprit
            if last and (culprit := self._pair(self._tipping_edit(last, frozenset({last}), odds), last)):
                return culprit
        return Culprit()

    def _tipping_edit(self, end: int, kept: Edits, odds: int) -> int:
        """Adding edits to `kept` in order, the one at which the case starts to fail."""
        sound, broken = 0, end
        while broken - sound > 1:
            middle = (sound + broken) // 2
            sound, broken = (sound, middle) if self._fails(kept | set(range(middle)), odds) else (middle, broken)
        return broken - 1

    def _pair(self, first: int, last: int) -> Culprit | None:
        for alone in (frozenset({first}), frozenset({last})):
            if self._fails(alone, SURPRISE_ODDS):
                return self._proven(alone)
        return self._proven(frozenset({first, last}))

    def _proven(self, edits: Edits) -> Culprit | None:
        if not self._fails(edits, PROOF_ODDS):
            return None
        if not self._fails(self.everything - edits, BISECTION_ODDS[0]):
            return Culprit(edits)
        # Everything seems to fail when the base's own rate was put too low, so that is measured again first.
        if (missing := CONTROL_TRIALS - count(self.case.tally(frozenset()), self.is_counted).trials) > 0:
            raise self._unknown(frozenset(), missing)
        if not self._fails(edits, SURPRISE_ODDS):
            return None
        return Culprit(edits, is_only_one=not self._fails(self.everything - edits, SURPRISE_ODDS))

    def _fails(self, edits: Edits, odds: int) -> bool:
        """Wald's sequential test, between failing as often as here and as seldom as on the base."""
        if edits == self.everything or not (edits or self.case.edited):
            return bool(edits)
        seen = count(self.case.tally(edits), self.is_counted)
        failure, success = log(self.when_broken / self.when_sound), log((1 - self.when_sound) / (1 - self.when_broken))
        weight = seen.failed * failure - (seen.trials - seen.failed) * success
        if abs(weight) >= log(odds):
            return weight > 0
        fewest = ceil(min((log(odds) - weight) / failure, (log(odds) + weight) / success))
        raise self._unknown(edits, fewest)

    def _unknown(self, edits: Edits, trials: int) -> _Unknown:
        return _Unknown(TrialRequest(self.case.id, edits, trials) if self.case.can_run(edits) else None)
