"""`gate coverage` and `gate generate`."""

import math
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gate.cli import options
from gate.cli.output import say

if TYPE_CHECKING:
    from gate.authoring.generate.suite import RuleSuites
    from gate.cli.jobs import Checkout
    from gate.pipeline.job import Job
    from gate.pipeline.rules.scope import Part

_COVERAGE = ("coverage.json", "coverage.html")


def _scope(command: options.F) -> options.F:
    own = (
        options.config,
        click.option("--agent", "agents", metavar="NAME", multiple=True, help="Only this agent. Can be repeated."),
        click.option(
            "--only", type=click.Choice(["prompt", "tools"]), help="Only the prompt, or only the tools' descriptions."
        ),
        options.concurrency,
        click.option("--budget-calls", type=click.IntRange(min=1), metavar="N", help="Stop after N model calls."),
        click.option(
            "--budget-dollars",
            type=click.FloatRange(min=0, min_open=True),
            metavar="USD",
            help="Stop once the model calls have cost this much.",
        ),
    )
    for option in reversed(own):
        command = option(command)
    return command


def _job(
    checkout: "Checkout", concurrency: int | None, budget_calls: int | None, budget_dollars: float | None
) -> "Job":
    from gate.model.settings import Budget

    if not math.isfinite(budget_dollars or 0):
        raise click.UsageError("--budget-dollars takes an amount in US dollars, such as 2.50.")
    return checkout.job(concurrency=concurrency, budget=Budget(calls=budget_calls, dollars=budget_dollars))


@click.command()
@_scope
@click.option("--attacks", is_flag=True, help="Also try the built-in attacks that a pull request runs.")
@options.out
def coverage(
    config: Path, agents: tuple[str, ...], only: "Part | None", attacks: bool, out: Path, **limits: Any
) -> None:
    """Show which lines of a prompt could be deleted with no case noticing.

    It runs your cases on the agent with rules removed, and needs no writer. It exits with 0 whatever it finds.
    """
    from gate.cli.jobs import Checkout
    from gate.core.halt import signals_held
    from gate.core.stored import remove_files, write_files
    from gate.pipeline.progress import shown_progress
    from gate.pipeline.rules.coverage import measure_coverage
    from gate.report.coverage import render_coverage_page
    from gate.report.coverage_text import render_coverage_text

    remove_files(out, _COVERAGE)  # An earlier one must not pass for this one's.
    job = _job(Checkout.around(config), **limits)
    write_files(out, {})  # A folder that cannot be made should fail before the model is paid.
    with shown_progress() as progress, signals_held():
        found = measure_coverage(job, agents, only, with_attacks=attacks, progress=progress)
        texts = found.model_dump_json(indent=2) + "\n", render_coverage_page(found)
        write_files(out, dict(zip(_COVERAGE, texts, strict=True)))
    say(f"{render_coverage_text(found)}\nThe prompt, line by line, is in {click.format_filename(out / _COVERAGE[1])}.")


@click.command()
@_scope
@click.option("--dry-run", is_flag=True, help="Show the cost, and stop. A program is still tried, to see its prompt.")
@click.option(
    "--skip-coverage", is_flag=True, help="Run none of your cases first, and take each `protects` at its word."
)
@click.option("--adopt", metavar="ID", multiple=True, help="Copy this probe, or this rule's probes, from a run.")
@click.option(
    "--from",
    "source",
    type=click.Path(path_type=Path),
    metavar="RUN",
    help="The run.json to adopt from, or its folder.  [default: --out]",
)
@options.out
def generate(
    config: Path,
    agents: tuple[str, ...],
    only: "Part | None",
    dry_run: bool,
    skip_coverage: bool,
    adopt: tuple[str, ...],
    source: Path | None,
    out: Path,
    **limits: Any,
) -> None:
    """Write a suite of proven probes for the rules that no case protects.

    A probe is kept if it passes on the agent, and fails with its rule removed or reversed. Run it again to add what is
    missing. Exit codes: 0 finished, 2 wrong usage, 3 stopped by errors, a signal or the budget.
    """
    from gate.authoring.generate.generation import Generation
    from gate.authoring.generate.outcome import GENERATED, last_generated, render_generated
    from gate.authoring.generate.suite import RuleSuites
    from gate.cli.jobs import Checkout
    from gate.core.halt import signals_held
    from gate.core.stored import write_files
    from gate.pipeline.resources import Resources
    from gate.pipeline.rules.scope import scope_of
    from gate.pipeline.selection import load_job
    from gate.text.display import loggable

    if source and not adopt:
        raise click.UsageError("--from needs --adopt, which says what to copy from that run.")
    if adopt and (agents or only or dry_run or skip_coverage):
        raise click.UsageError("--adopt only copies probes. Leave out --agent, --only, --dry-run and --skip-coverage.")
    checkout = Checkout.around(config)
    if adopt:
        _adopt(adopt, source or out, checkout)
        return
    job = _job(checkout, **limits)
    resources = Resources(job, load_job(job))
    with signals_held(), resources.halt.on_signals():
        scope = scope_of(resources, agents, only)
        suites = RuleSuites(scope.project, job.snapshot, checkout.root, checkout.repository)
        tell = partial(click.echo, err=True)
        generation = Generation(scope, resources, suites, last_generated(out), tell, measures=not skip_coverage)
        say(loggable(generation.forecast()))
        if dry_run:
            return
        write_files(out, {})
        result = generation.run()
        write_files(out, {GENERATED: result.model_dump_json(indent=2) + "\n"})
    say("\n".join(["", render_generated(result), *_changes(suites)]))
    raise SystemExit(0 if result.is_finished else 3)


def _adopt(ids: tuple[str, ...], source: Path, checkout: "Checkout") -> None:
    from gate.authoring.generate.adoption import KeptProbes, adopt
    from gate.authoring.generate.suite import RuleSuites
    from gate.spec.load import load_project
    from gate.text.display import loggable, one_line

    files = checkout.snapshot()
    suites = RuleSuites(load_project(files, checkout.config), files, checkout.root, checkout.repository)
    notes = adopt(ids, KeptProbes.read(source), suites)
    say("\n".join([*(loggable(one_line(note)) for note in notes), *_changes(suites)]))


def _changes(suites: "RuleSuites") -> list[str]:
    from gate.text.display import count, loggable

    lines = [
        f"Added {count(len(ids), 'case')} to {path}. Read it, and commit it." for path, ids in suites.added.items()
    ]
    lines += [f"Added {path} to `suites` in {suites.project.path}." for path in suites.listed]
    return list(map(loggable, lines))
