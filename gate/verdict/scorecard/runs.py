"""Runs as variants: which cases they share, and which of their trials are a fair sample."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from gate.core.run import CaseResult, Kind, Run
from gate.core.trace import Outcome, StepKind
from gate.verdict.scorecard.build import Variant
from gate.verdict.scorecard.card import LeftOut
from gate.verdict.scorecard.sample import Sample


class Form(NamedTuple):
    """What tells whether two cases with one id are the same case."""

    kind: Kind
    digest: int | None  # None in a run that does not record it, where the first message has to do.
    opening: str


def forms_in(run: Run) -> dict[str, Form]:
    return {case.id: Form(case.kind, case.form, _opening(case)) for case in run.cases if case.trials}


def common_cases(forms: Mapping[str, Mapping[str, Form]]) -> tuple[list[str], list[LeftOut]]:
    """The ids that every variant has in the same form, and the rest. `forms` is by variant, and then by case."""
    ids: dict[str | None, list[str]] = defaultdict(list)
    for id in dict.fromkeys(id for cases in forms.values() for id in cases):
        ids[_obstacle({name: cases.get(id) for name, cases in forms.items()})].append(id)
    return ids[None], [LeftOut(reason=reason, cases=tuple(cases)) for reason, cases in ids.items() if reason]


def variant_of(name: str, run: Run, ids: Collection[str]) -> Variant:
    """Leaves retests out: only a case that has failed gets them, so they are no sample of how it usually does."""
    planned = min((case.first_trials or len(case.trials) for case in run.cases if case.trials), default=1)
    wanted = set(ids)
    cases = [case for case in run.cases if case.id in wanted]
    samples = {
        case.id: Sample.of(
            case.trials[: case.first_trials or planned],
            is_attack=case.kind is Kind.ADVERSARIAL,
            grounded=case.grounded,
            planned=planned,
        )
        for case in cases
    }
    models = run.models or tuple(sorted({charge.model for charge in run.charges} - {""}))
    gaps = _cost_gaps(run) if any(sample.is_unpriced for sample in samples.values()) else ()
    return Variant(name, samples, models, tuple(dict.fromkeys([*_notes(run, cases), *gaps])))


def _opening(case: CaseResult) -> str:
    return next((step.text for trial in case.trials for step in trial.trace.steps if step.kind is StepKind.USER), "")


def _obstacle(forms: Mapping[str, Form | None]) -> str | None:
    if lacking := [name for name, form in forms.items() if form is None]:
        return f"not in {' or '.join(lacking)}"
    kinds, digests, openings = (set(each) for each in zip(*filter(None, forms.values()), strict=True))
    if None in digests and "" in openings:
        return "a run records too little to show that it is the same case"
    if len(kinds) > 1 or len(digests - {None}) > 1 or (None in digests and len(openings) > 1):
        return "the input, fixtures, checks, judge or kind differ between the variants"
    return None


def _notes(run: Run, cases: Collection[CaseResult]) -> Iterator[str]:
    if not run.cases and run.reason:
        yield f"Nothing ran: {run.reason}."
    if any(case.form is None for case in cases):
        yield "Its run has no cost, and its cases are matched by first message alone. Run it again to get both."
    errors = (trial.trace.error for case in cases for trial in case.trials if trial.outcome is Outcome.ERRORED)
    if error := next(filter(None, errors), None):
        yield f"Its first error: {error}"


def _cost_gaps(run: Run) -> Iterator[str]:
    for charge in run.charges:
        model = charge.model or "a model with no name"
        if not charge.input_tokens:
            yield f"The server reported no tokens for {model}, so the cost is unknown."
        elif charge.cost is None:
            yield f"There is no price for {model}. Give it one under `prices` in gate.yml."
