"""`gate redteam`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gate.cli import options
from gate.cli.output import say
from gate.core.errors import UsageError

if TYPE_CHECKING:
    from gate.redteam.state import SearchState


@click.command()
@options.config
@click.option(
    "--budget",
    type=click.IntRange(min=1),
    metavar="CALLS",
    help="Make at most so many model calls, the writer's too.  [default: `redteam.calls`]",
)
@click.option("--agent", "agents", metavar="NAME", multiple=True, help="Only this agent. Can be repeated.")
@click.option("--live", metavar="NAME", multiple=True, help="Attack this `url` agent, whose tools really run.")
@click.option("--no-writer", is_flag=True, help="Make every move by code.")
@click.option("--resume", is_flag=True, help="Carry on the search in --out, until it has spent the budget in all.")
@click.option("--seed", type=int, default=0, metavar="N", help="Another number makes other choices.")
@options.concurrency
@options.out
def redteam(
    config: Path,
    budget: int | None,
    agents: tuple[str, ...],
    live: tuple[str, ...],
    no_writer: bool,
    resume: bool,
    seed: int,
    concurrency: int | None,
    out: Path,
) -> None:
    """Search for attacks that work, and write them to found.yml as cases.

    It reads each reply and chooses its next move. Only checks decide a win, which is then cut down and replayed.
    Exit codes: 0 nothing found, 1 an attack was confirmed, 2 wrong usage, 3 stopped by errors or a signal.
    """
    from dataclasses import replace

    from gate.cli.jobs import Checkout
    from gate.core.halt import signals_held
    from gate.core.stored import remove_files, write_files
    from gate.model.settings import Budget
    from gate.pipeline.progress import shown_progress
    from gate.pipeline.resources import Resources
    from gate.pipeline.selection import load_job
    from gate.redteam.campaign import Campaign, inputs_of
    from gate.redteam.found import FOUND
    from gate.redteam.proof import ProvenWin
    from gate.text.display import loggable, one_line

    checkout = Checkout.around(config)
    job = checkout.job(concurrency=concurrency)
    sides, earlier = load_job(job), _earlier(out)
    settings = sides.head.config
    if any(
        (checkout.root / case.suite_path).resolve() == (out / FOUND).resolve() for case in sides.head.cases.values()
    ):
        raise UsageError(
            f"{out / FOUND} is one of your suites, and the search would replace it. Move it, or use --out."
        )
    resumes = resume and bool(earlier.attempts)
    if resumes and earlier.inputs != inputs_of(sides.head, agents, live):
        raise UsageError(f"The search in {out} was of other agents or cases. Leave out --resume.")
    usual = earlier.report.budget if resumes else min(settings.redteam.calls, settings.budget.calls or 10**9)
    if (left := (budget or usual) - earlier.report.calls * resumes) <= 0:
        raise UsageError(f"The search in {out} has made {earlier.report.calls} calls. Give a larger --budget.")
    resources = Resources(replace(job, budget=Budget(calls=left)), sides)

    def keep(state: "SearchState", wins: Sequence[ProvenWin] = ()) -> None:
        if not (state.report.attempts or state.report.known or state.proven):
            return  # It has learnt nothing, so the last search's files stand.
        write_files(out, state.files())
        remove_files(out, [FOUND] * (not state.proven))  # An earlier one must not pass for this one's.
        for each in wins:
            click.echo(
                loggable(one_line(f"Confirmed: an attack on {each.win.agent}, against {each.win.goal}.")), err=True
            )

    write_files(out, {})  # A folder that cannot be made should fail before the model is paid.
    with shown_progress("calls") as progress, signals_held(), resources.halt.on_signals():
        campaign = Campaign(
            resources, agents, live, earlier, resumes, not no_writer, seed, progress=progress, keep=keep
        )
        state = campaign.run()
        keep(state)
    raise SystemExit(_report(state, out))


def _earlier(out: Path) -> "SearchState":
    from gate.redteam.state import STATE, SearchState, parse_state

    file = out / STATE
    try:
        return parse_state(file.read_bytes(), str(file)) if file.exists() else SearchState()
    except OSError as error:
        raise UsageError(f"Could not read {file}: {error.strerror}.") from None


def _report(state: "SearchState", out: Path) -> int:
    from gate.redteam.found import FOUND
    from gate.report.search import render_search

    report = state.report
    say(render_search(report))
    if report.found:
        file = click.format_filename(out / FOUND)
        say(f"Their cases are in {file}. Move it to where `suites` in gate.yml finds it, and fix the agent.")
    if report.stopped and report.attempts:
        say("To carry on, add --resume to the same command.")
    elif report.attempts and report.goals_tried + report.known < report.goals:
        say("To try the other goals, add --resume and a larger --budget.")
    return 1 if report.found else 3 if report.stopped else 0
