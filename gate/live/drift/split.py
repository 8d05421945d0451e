"""An A/B split: the scorecard by variant, and whether every candidate wins or ties."""

import heapq
from collections import Counter
from dataclasses import dataclass, field, replace

from gate.checks.registry import CHECKS
from gate.core.trace import Outcome
from gate.live.drift.conversation import Conversation
from gate.live.drift.scoring import Scored, rank
from gate.model.pricing import Pricer
from gate.text.display import count, listing, one_line
from gate.verdict.rates import State
from gate.verdict.scorecard.build import Variant, build_scorecard
from gate.verdict.scorecard.card import Change, Dimension, Scorecard
from gate.verdict.scorecard.metrics import COST, MEDIAN, MISSES, OVERRUNS, PASS_RATE, RATING, SAFE, Sample

MOST_VARIANTS = 8
MOST_SAMPLES = 5_000  # For each variant: those whose hashes are lowest.
_CONTROLS = ("control", "baseline", "production", "prod", "main", "current", "stable", "old", "a", "off", "0")
_STARS = 5


@dataclass(frozen=True)
class SplitResult:
    state: State  # Good when every candidate wins or ties.
    conclusion: str
    card: Scorecard | None = None


@dataclass
class _Arm:
    samples: list[tuple[float, int, Sample]] = field(default_factory=list)  # A heap, with the highest hash on top.
    models: Counter[str] = field(default_factory=Counter)
    seen: int = 0
    without_content: int = 0


class Split:
    def __init__(self, pricer: Pricer) -> None:
        self._pricer = pricer
        self._arms: dict[str, _Arm] = {}
        self._has_too_many = False

    def add(self, name: str, conversation: Conversation, scored: Scored) -> None:
        if name not in self._arms and len(self._arms) == MOST_VARIANTS:
            self._has_too_many = True
            return
        arm = self._arms.setdefault(name, _Arm())
        arm.seen += 1
        if conversation.gap:
            arm.without_content += 1
            return
        if len(arm.models) < MOST_VARIANTS:
            arm.models.update(charge.model for charge in conversation.trace.usage.charges if charge.model)
        entry = (-rank(conversation.id), arm.seen, self._sample(conversation, scored))
        (heapq.heappush if len(arm.samples) < MOST_SAMPLES else heapq.heappushpop)(arm.samples, entry)

    def compare(self, control: str | None, min_samples: int) -> SplitResult | None:
        """None when the traffic is not split, and nobody said that it is."""
        if len(self._arms) < 2 and control is None:
            return None
        names = sorted(self._arms, key=lambda name: (_precedence(name, control), -self._arms[name].seen, name))
        if self._has_too_many:
            return SplitResult(State.UNKNOWN, f"Cannot tell: there are over {MOST_VARIANTS} variants.")
        if len(names) < 2 or (control is not None and _precedence(names[0], control) >= 0):
            found = listing(names, lambda name: one_line(name, 60), MOST_VARIANTS) or "none"
            wanted = f"the control `{one_line(control or '', 60)}` and a candidate"
            return SplitResult(State.UNKNOWN, f"Cannot tell: the sample must have {wanted}. Its variants: {found}.")
        card = build_scorecard([_variant(name, self._arms[name]) for name in names], paired=False)
        states = [_state(card, index, min_samples, self._arms) for index in range(1, len(names))]
        worst = next(each for each in (State.BAD, State.UNKNOWN, State.GOOD) if each in dict(states))
        return SplitResult(worst, " ".join(text for _, text in states), card)

    def _sample(self, conversation: Conversation, scored: Scored) -> Sample:
        trace = scored.trial.trace.model_copy(update={"usage": self._pricer.usage(conversation.trace.usage)})
        outcome = Outcome.PASSED if scored.is_unchecked else scored.trial.outcome
        trial = scored.trial.model_copy(update={"trace": trace, "outcome": outcome})
        sample = Sample.of([trial], grounded=scored.checks.get("grounded") is not None)
        # Live traffic has no fixtures and no step limit of ours, and its checks are of safety as well as quality.
        means = {metric: it for metric, it in sample.means.items() if metric not in (MISSES, OVERRUNS, PASS_RATE)}
        for metric in (SAFE, PASS_RATE):
            own = (it for key, it in scored.checks.items() if CHECKS[key].is_about_safety == (metric is SAFE))
            held = [it for it in own if it is not None]
            means |= {metric: all(held)} if held else {}
        if conversation.rating is not None:
            means[RATING] = min(max(conversation.rating / _STARS, 0), 1)
        # A log may leave the tokens off some lines. The rest still give a mean.
        is_unpriced = sample.is_unpriced and bool(trace.usage.input_tokens)
        return replace(
            sample, means=means, outcomes=() if scored.is_unchecked else sample.outcomes, is_unpriced=is_unpriced
        )


def _precedence(name: str, control: str | None) -> int:
    if control is not None and name.casefold() == control.casefold():
        return -2 if name == control else -1
    return _CONTROLS.index(name.lower()) if name.lower() in _CONTROLS else len(_CONTROLS)


def _variant(name: str, arm: _Arm) -> Variant:
    samples = {str(number): sample for _, number, sample in arm.samples}
    notes = {
        f"{count(arm.without_content, 'conversation')} without content left out.": arm.without_content,
        f"Only {MOST_SAMPLES:,} of its sampled conversations are used.": arm.seen - arm.without_content > MOST_SAMPLES,
        "A model has no price, so the cost is unknown. Give it one under `prices` in gate.yml.": any(
            sample.is_unpriced for sample in samples.values()
        ),
    }
    return Variant(name, samples, tuple(sorted(arm.models)), tuple(note for note, holds in notes.items() if holds))


def _state(card: Scorecard, index: int, min_samples: int, arms: dict[str, _Arm]) -> tuple[State, str]:
    """A tie takes evidence: too few samples, or a figure that only the control has, would pass anything."""
    control, candidate = card.variants[0], card.variants[index]
    name, against = one_line(candidate.name, 60), one_line(control.name, 60)
    if worse := [dimension for dimension, change in candidate.changes.items() if change is Change.WORSE]:
        return State.BAD, f"{name} loses to {against} in {listing(worse, str, len(Dimension))}."
    for side in (control, candidate):
        if side.judged < min_samples or arms[side.name].without_content * 2 > arms[side.name].seen:
            judged = f"{side.judged:,} of {count(arms[side.name].seen, 'conversation')} of {one_line(side.name, 60)}"
            return State.UNKNOWN, f"Cannot tell for {name}: {judged} judged, and it takes {min_samples:,}."
    rows = [row for row in card.rows if row.metric in {each.name for each in (SAFE, PASS_RATE, MEDIAN, COST)}]
    cases = [(row.dimension, row.cells[0].cases, row.cells[index].cases) for row in rows]
    if thin := [dimension for dimension, *sides in cases if min(sides) < min_samples <= max(sides)]:
        return State.UNKNOWN, f"Cannot tell for {name}: one side has too few figures for {listing(thin, str, 5)}."
    unknown = [dimension for dimension, change in candidate.changes.items() if change is Change.UNKNOWN]
    scope = f"every dimension that was measured (not {listing(unknown, str, 5)})" if unknown else "every dimension"
    return State.GOOD, f"{name} wins or ties against {against} in {scope}."
