"""The commands on conversations that have happened: `gate show` and `gate score`."""

import os
import textwrap
from collections.abc import Iterator, Sequence
from io import BufferedReader
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gate.cli import options
from gate.cli.output import say
from gate.core.errors import UsageError

if TYPE_CHECKING:
    from gate.core.trace import Finding, Step, Trial
    from gate.pipeline.score import LineJudge
    from gate.spec.recorded_agents import RecordedAgents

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
    parts = [
        "\n".join(filter(None, heading)),
        *_history(result.trials + result.base_trials),
        *_trials(result.trials, "here"),
        *_trials(result.base_trials, base),
    ]
    if result.base and not result.base_trials:
        parts.append(f"This run holds counts {base}, and no traces.")
    say(loggable("\n\n".join(parts)))


def _history(trials: Sequence["Trial"]) -> Iterator[str]:
    """Once, since every trial of a case starts from it."""
    for history in [trial.trace.history for trial in trials if trial.trace.history][:1]:
        steps = (_step("·", history, index) for index in range(len(history)))
        yield "\n".join(["Before each trial, as the case tells it (not the agent's doing, and not judged):", *steps])


def _step(number: str, steps: Sequence["Step"], index: int) -> str:
    from gate.report.excerpt import speaker, step_text

    step = steps[index]
    said = f"{step.tool} -> {step.text}" if step.kind == "result" else step_text(step) or "(empty)"
    return _block(f"{number:>3} {speaker(steps, index):<5}  ", said)


def _trials(trials: Sequence["Trial"], side: str) -> Iterator[str]:
    for number, trial in sorted(enumerate(trials, 1), key=lambda it: _ORDER.index(it[1].outcome)):
        lines = [f"Trial {number} of {len(trials)} {side}: {'stopped' if trial.was_stopped else trial.outcome}"]
        for index, step in enumerate(trial.trace.steps):
            lines.append(_step(str(index + 1), trial.trace.steps, index))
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


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--config", type=click.Path(exists=True, path_type=Path), help="A gate.yml, for its judge and `always`.")
@click.option("--judge-model", metavar="NAME", help="The judge's model, at OPENAI_BASE_URL.")
def score(file: BufferedReader, config: Path | None, judge_model: str | None) -> None:
    """Judge recorded conversations.

    FILE is JSON Lines of {id, messages, expect, lang, agent}, or - for standard input. Prints a line of findings for
    each. No model is called unless a judge check asks for one.
    Exit codes: 0 no findings, 1 findings, 2 a line could not be read, 3 a line could not be judged, or none was.
    """
    from gate.live.drift.lines import scored_lines
    from gate.pipeline.score import LineFault, read_lines
    from gate.text.display import loggable

    judge = click.get_current_context().with_resource(_judge(config, judge_model))
    agents = _agents(config)
    count, has_findings, faults, unchecked = 0, False, set(), []
    for number, result in scored_lines(read_lines(iter(file.read1, b"")), judge.finish, agents):
        click.echo(result.as_line())
        if result.fault:
            click.echo(loggable(f"line {number}: {result.error}"), err=True)
            faults.add(result.fault)
        if result.is_unchecked:
            unchecked.append(number)
        count += 1
        has_findings |= bool(result.findings)
    if not count:
        raise UsageError("The input is empty, so nothing was judged. Give one JSON object on each line.")
    if unchecked:
        lines = f"{len(unchecked):,} of {count:,} lines (the first is line {unchecked[0]})"
        click.echo(f"No check applied to {lines}, so they were not judged. Give them an `expect`.", err=True)
    is_unjudged = faults or len(unchecked) == count
    raise SystemExit(1 if has_findings else 2 if LineFault.BAD_INPUT in faults else 3 if is_unjudged else 0)


def _agents(config: Path | None) -> "RecordedAgents | None":
    """A gate.yml that was not asked for is read only if it may have `always` checks."""
    path = config or Path("gate.yml")
    if config is None and not (path.is_file() and b"always" in path.read_bytes().replace(b"\0", b"")):
        return None
    from gate.cli.jobs import Checkout
    from gate.spec.load import load_config
    from gate.spec.recorded_agents import RecordedAgents

    checkout = Checkout.around(path)
    files = checkout.snapshot()
    return RecordedAgents.load(load_config(files, checkout.config), files, checkout.config)


def _judge(config: Path | None, name: str | None) -> "LineJudge":
    from gate.model.settings import Limits, Model
    from gate.pipeline.score import LineJudge

    if config is None:
        return LineJudge(os.environ, Model(name=name) if name and name.strip() else None, Limits())
    if name is not None:
        raise click.UsageError("--config and --judge-model both name the judge. Give one of them.")
    from gate.cli.jobs import Checkout
    from gate.spec.load import load_config

    checkout = Checkout.around(config)
    settings = load_config(checkout.snapshot(), checkout.config)
    return LineJudge(os.environ, settings.judging_model, settings.limits)
