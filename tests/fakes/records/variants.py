"""Builders of runs to compare, with made-up data."""

from gate.core.run import Kind
from gate.core.usage import Usage
from gate.verdict.scorecard.build import build_scorecard, common_cases, identities_in, variant_of
from tests.fakes.records.runs import case, finding, full_run, say, trial, user


def answer(passes=True, seconds=1.0, cost=0.001, *, type="wrong-symbols", scores=None, steps=(), **trace):
    findings = () if passes else (finding(rule="grounded", type=type),)
    usage = Usage(calls=1, input_tokens=100, seconds=seconds, cost=cost)
    made = trial(user("Revenue?"), *steps, say("$5"), findings=findings, usage=usage, **trace)
    return made.model_copy(update={"scores": scores or {}})


def measured(id, *trials, **fields):
    return case(id, here=trials, **{"form": 1, "grounded": True, "first_trials": len(trials)} | fields)


def run_of(make, cases=40, kind=Kind.SENTINEL, **fields):
    """`make(n)` gives the one trial of case n."""
    return full_run(*(measured(f"case-{n}", make(n), kind=kind) for n in range(cases)), **fields)


def card_of(*runs, names=("main", "topic", "third")):
    named = dict(zip(names, runs, strict=False))
    ids, left_out = common_cases({name: identities_in(run) for name, run in named.items()})
    return build_scorecard([variant_of(name, run, ids) for name, run in named.items()], left_out=left_out)


def cells(card, metric):
    return next(row.cells for row in card.rows if row.metric == metric)


def figures(card, metric):
    return [cell.estimate and cell.estimate.value for cell in cells(card, metric)]
