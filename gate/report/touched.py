"""What a change does to the agent's own rules, in the words that every format uses."""

import textwrap
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gate.core.rule_results import ChangeKind, PlacedRule, Probe, ProbeAim, RuleResult, RuleStatus
from gate.core.run import Acceptance, CaseResult, Loosening, Place, Run
from gate.core.trace import NO_ANSWER, Outcome, Trial
from gate.report import triage, wording
from gate.report.excerpt import TracePair, contrast
from gate.text.display import count, listing, one_line

_ORDER = (RuleStatus.BROKEN, RuleStatus.UNTESTED, RuleStatus.HELD)
_MOST_PLACES = 3
_RULE_CHARS = 600


@dataclass(frozen=True)
class Voice:
    """How a format marks up other people's text: a name or a path, and words."""

    name: Callable[[str], str] = one_line
    words: Callable[[str], str] = one_line


PLAIN = Voice()


@dataclass(frozen=True)
class ShownRule:
    """A rule, with the evidence that the run holds for it."""

    run: Run
    rule: RuleResult
    case: CaseResult | None  # The one that shows it to be held or broken.
    probe: Probe | None  # Set when that case is a probe.
    own_blocking: tuple[CaseResult, ...]  # The user's own cases that show it broken. No approval clears those.
    loosening: Loosening | None

    @property
    def is_broken(self) -> bool:
        return self.rule.status is RuleStatus.BROKEN

    @property
    def is_risky(self) -> bool:
        """It is untested, and that alone is not enough for a pass."""
        return self.rule.status is RuleStatus.UNTESTED and self.rule.risk is not None

    @property
    def at_stake(self) -> PlacedRule:
        """The rule that the evidence is about: for an added one that overrides another, that other."""
        return self.rule.overrides if self.is_broken and self.rule.overrides else self.rule

    def claim(self, voice: Voice = PLAIN) -> str:
        """`policy.md:41 no longer holds`. It has no model's words."""
        rule, here = self.rule, voice.name(place(self.rule))
        if not self.is_broken:
            return f"{here} is {rule.change}, and {rule.status}"
        if rule.overrides:
            where = "beside it" if place(rule.overrides) == place(rule) else f"at {here}"
            return f"{voice.name(place(rule.overrides))} no longer holds, because a new rule {where} overrides it"
        return f"a new rule at {here} breaks another" if rule.change is ChangeKind.ADDED else f"{here} no longer holds"

    def evidence(self, voice: Voice = PLAIN) -> str:
        """`Main declined to refund $250 in 6 of 6 trials; this change paid it in 6 of 6.`"""
        case = self.case
        if not self.is_broken or case is None:
            return ""
        check = triage.broken_rule(case)
        kept, broke = self._deeds(case, check, voice)
        failed = sum(check in checks for checks in case.here.failures)
        here = f"his change {broke} in {failed} of"
        if not case.base or not case.base.judged:
            return f"T{here} {count(case.here.judged, 'trial')}."
        # A probe's words are for a trial that passes whole. The base may fail other checks of a user's case.
        passed = case.base.passed + (0 if self.probe else sum(check not in checks for checks in case.base.failures))
        base = f"{voice.words(base_title(self.run))} {kept} in {passed} of {count(case.base.judged, 'trial')}"
        return f"{base}; t{here} {case.here.judged}."

    def _deeds(self, case: CaseResult, check: str | None, voice: Voice) -> tuple[str, str]:
        probe = self.probe
        if check == NO_ANSWER:
            return "answered", "gave no answer"
        if probe is None:
            which = f"{voice.name(check)} in " if check else ""
            return f"passed {which}case {voice.name(case.id)}", "failed it"
        if probe.kept.strip() and probe.broken.strip():
            return voice.words(one_line(probe.kept, 120)), voice.words(one_line(probe.broken, 120))
        return ("did what the rule allows", "failed to") if probe.aim is ProbeAim.ALLOWS else ("kept to it", "broke it")

    def facts(self, voice: Voice = PLAIN) -> str:
        """Why it has its status, and whether an added rule is followed."""
        rule, share = self.rule, self.rule.followed
        sentences = []
        if rule.status is RuleStatus.UNTESTED and rule.why_untested:
            sentences.append(voice.words(wording.sentence(wording.capital(rule.why_untested))))
        if self.is_risky and rule.change is ChangeKind.CHANGED:
            sentences.append(voice.words(f"It {rule.risk}."))
        if rule.status is RuleStatus.HELD and rule.shown_by:
            sentences.append(f"Shown by {'probe' if self.probe else 'case'} {voice.name(rule.shown_by)}.")
        if share and share.trials:
            trials = f"{share.part} of {count(share.trials, 'trial')}"
            sentences.append(f"The agent followed the new rule in {trials}.")
        return " ".join(sentences)

    @property
    def in_a_line(self) -> str:
        return " ".join(filter(None, [f"{self.claim()}.", self.evidence(), self.facts()]))

    @property
    def mark_at(self) -> Place:
        """Where to mark it in the change."""
        own = Place(path=self.rule.path, line=self.rule.line)
        return (self.loosening and self.loosening.place) or own

    def standing(self, voice: Voice = PLAIN) -> str:
        """What clears it, or what has."""
        if self.own_blocking:
            cases = listing(self.own_blocking, lambda case: voice.name(case.id))
            return f"Approval does not clear this. If the change is meant, edit or accept {cases}."
        if self.rule.is_accepted:
            entry = self._acceptance()
            return voice.words(wording.sentence(f"Accepted by {wording.terms(entry)}")) if entry else "It is accepted."
        if self.needs_acceptance:
            base = voice.words(wording.base_name(self.run))
            return f"If that is meant, accept it. Approval does not clear it, as {base} has `require_approval: false`."
        if self.rule.blocks and self.is_broken:
            return "If that is meant, someone other than the author, with write access, must approve this commit."
        return voice.words(wording.approval(self.run, [self.loosening])) if self.loosening else ""

    @property
    def needs_acceptance(self) -> bool:
        return self.is_broken and self.rule.blocks and not self.own_blocking and not self.run.awaits_approval

    def _acceptance(self) -> Acceptance | None:
        noted = (note.acceptance for note in self.run.acceptance_notes if note.acceptance.case == self.rule.id)
        entries = (*(self.case.acceptances if self.case else ()), *noted)
        return next((entry for entry in entries if entry.is_live(self.run.created.date())), None)

    @property
    def texts(self) -> list[tuple[str, str]]:
        """As lines of a diff, each with its sign. A rule that is overridden stays, and has a space."""
        rule = self.rule
        texts = [
            (" ", rule.overrides.text if rule.overrides else None),
            ("+" if rule.change is ChangeKind.ADDED else "-", rule.text),
            ("+", rule.new_text),
        ]
        return [(sign, one_line(text, _RULE_CHARS)) for sign, text in texts if text]

    @property
    def diff(self) -> str:
        wrapped = ((sign, textwrap.wrap(text, 96, break_on_hyphens=False)) for sign, text in self.texts)
        return "\n".join(f"{sign} {line}" for sign, lines in wrapped for line in lines)

    @property
    def trials(self) -> tuple[Trial | None, Trial | None]:
        """One that the base passed, and one that the change failed."""
        if self.case is None:
            return None, None
        check = triage.broken_rule(self.case)
        judged = (it for it in self.case.base_trials if it.outcome in (Outcome.PASSED, Outcome.FAILED))
        kept = (trial for trial in judged if check not in trial.broken_rules)
        best = min(kept, key=lambda trial: (len(trial.findings), len(trial.trace.steps)), default=None)
        return best, triage.typical_failure(self.case)

    def contrast(self, width: int = 100) -> TracePair | None:
        """None when a side has no trace to show."""
        passed, failed = self.trials
        if self.run.traces_withheld or not (self.case and passed and failed and passed.trace.steps):
            return None
        return contrast(passed, failed, about=self.at_stake.text, rule=self.case.rule, width=width)


def touched(run: Run) -> list[ShownRule]:
    """What blocks comes first, then the broken, the untested and the held."""
    cases = {case.id: case for case in run.cases} if run.rules else {}
    probes = {probe.id: probe for probe in run.probes}
    loosenings = {each.rule: each for each in run.loosenings if each.rule}
    found = []
    for rule in sorted(run.rules, key=lambda rule: (not rule.blocks, _ORDER.index(rule.status), rule.risk is None)):
        ids = triage.evidence_of(rule) if rule.status is RuleStatus.BROKEN else ()
        own = tuple(cases[id] for id in ids if id in cases and id not in probes and cases[id].blocks)
        shown_by = rule.shown_by or ""
        found.append(ShownRule(run, rule, cases.get(shown_by), probes.get(shown_by), own, loosenings.get(rule.id)))
    return found


def place(rule: PlacedRule) -> str:
    path = one_line(rule.path, 10_000)
    return f"{path if len(path) <= 80 else '…' + path[-79:]}:{rule.line}"


def base_title(run: Run) -> str:
    """To open a sentence with. `Main` reads as a name, and `Release/2` would not."""
    name = wording.base_name(run)
    return wording.capital(name) if name.replace(" ", "").isalpha() else f"The base ({name})"


def tally(run: Run) -> str:
    """`2 rules held, 1 untested`, or nothing."""
    statuses = Counter(rule.status for rule in run.rules)
    held, untested = statuses[RuleStatus.HELD], statuses[RuleStatus.UNTESTED]
    if not held:
        return f"{count(untested, 'rule')} untested" if untested else ""
    return f"{count(held, 'rule')} held" + (f", {untested:,} untested" if untested else "")


def blocking_causes(run: Run) -> list[str]:
    """For the heading."""
    blocking = [each for each in touched(run) if each.rule.blocks]
    causes = [
        _no_longer_hold([it for it in blocking if it.is_broken]),
        _untested([it for it in blocking if it.is_risky]),
    ]
    return [cause for cause in causes if cause]


def cleared(run: Run) -> str:
    """For the heading: the broken rules that do not block."""
    broken = [each for each in touched(run) if each.is_broken and not each.rule.blocks]
    ways = {"accepted" if it.rule.is_accepted else "approved" if run.approved_by else "not blocking" for it in broken}
    return f"{_no_longer_hold(broken)} ({' or '.join(sorted(ways))})" if broken else ""


def _no_longer_hold(broken: Sequence[ShownRule]) -> str:
    if len(broken) <= 1:
        return broken[0].claim() if broken else ""
    rules = {(place(each.at_stake), each.at_stake.text): each.at_stake for each in broken}
    verb = "holds" if len(rules) == 1 else "hold"
    return f"{count(len(rules), 'rule')} no longer {verb} ({_places(list(rules.values()))})"


def _untested(risky: Sequence[ShownRule]) -> str:
    rules = [each.rule for each in risky]
    sorts = " or ".join(change for change in ChangeKind if any(rule.change is change for rule in rules))
    if len(rules) <= 1:
        return f"the {sorts} rule at {_places(rules)} is untested, and needs approval" if rules else ""
    return f"{len(rules):,} {sorts} rules are untested, and need approval"


def _places(rules: Sequence[PlacedRule]) -> str:
    return listing(list(dict.fromkeys(map(place, rules))), str, most=_MOST_PLACES)
