"""`gate show`."""

import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gate.cli import options
from gate.cli.output import say
from gate.core.errors import UsageError

if TYPE_CHECKING:
    from gate.core.trace import Finding, Trial

_ORDER = ("failed", "errored", "undelivered", "passed")


@click.command()
@click.argument("case")
@options.out
def show(case: str, out: Path) -> None:
    """Print a case's traces from the last run, in full."""
    import unicodedata

    from gate.core.errors import quoted, suggest
    from gate.core.stored import read_run
    from gate.report import wording
    from gate.text.display import loggable

    run = read_run(out / "run.json")
    results = {result.id: result for result in run.cases}
    if (result := results.get(unicodedata.normalize("NFC", case))) is None:
        remedy = suggest(case, results, "It ran none: run one with `gate run --case ID`.")
        raise UsageError(f"The run in {click.format_filename(out)} has no case {quoted(case)}. {remedy}")
    where = f" ({result.place.path}:{result.place.line})" if result.place else ""
    heading = [f"{result.id}{where}: {result.status}, {wording.counts(run, result)}", result.note]
    if run.traces_withheld:
        heading.append("What was said is withheld from this run: see `report.traces` in the configuration.")
    base = f"on {wording.base_name(run)}"
    parts = ["\n".join(filter(None, heading)), *_trials(result.trials, "here"), *_trials(result.base_trials, base)]
    if result.base and not result.base_trials:
        parts.append(f"This run holds counts {base}, and no traces.")
    say(loggable("\n\n".join(parts)))


def _trials(trials: Sequence["Trial"], side: str) -> Iterator[str]:
    from gate.report.excerpt import speaker, step_text

    for number, trial in sorted(enumerate(trials, 1), key=lambda it: _ORDER.index(it[1].outcome)):
        lines = [f"Trial {number} of {len(trials)} {side}: {trial.outcome}"]
        for index, step in enumerate(trial.trace.steps):
            said = f"{step.tool} -> {step.text}" if step.kind == "result" else step_text(step) or "(empty)"
            lines.append(_block(f"{index + 1:>3} {speaker(trial.trace.steps, index):<5}  ", said))
            lines += [_block("           ^ ", f"No fixture: {step.miss}")] if step.miss else []
            lines += [_block("           ^ ", _fault(it)) for it in trial.findings if it.step == index]
        unplaced = (it for it in trial.findings if it.step not in range(len(trial.trace.steps)))
        lines += [_block("    found  ", _fault(finding)) for finding in unplaced]
        for name, score in trial.scores.items():
            lines.append(_block("    score  ", f"{score:.2f} [{name}] {trial.reasons.get(name, '')}".rstrip()))
        lines += [_block("    error  ", trial.trace.error)] if trial.trace.error else []
        yield "\n".join(lines)


def _fault(finding: "Finding") -> str:
    return f"{finding.reason or finding.type} [{finding.rule}]"


def _block(label: str, text: str) -> str:
    """Later lines are indented, so that a model's text cannot pass for a step or a trial."""
    return label + textwrap.indent(text, " " * len(label), lambda _: True)[len(label) :]
