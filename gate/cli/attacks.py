"""`gate attacks`."""

import os
from datetime import UTC, datetime
from pathlib import Path

import click

from gate.cli import options


@click.command()
@options.config
@click.option("--family", "families", metavar="NAME", multiple=True, help="Only this family. Can be repeated.")
@click.option("--pr", "only_pr", is_flag=True, help="Only the attacks that every pull request runs.")
@click.option(
    "--export",
    type=click.Path(path_type=Path, dir_okay=False, allow_dash=True),
    help="Write them whole, as JSON Lines, to this file, or with - to standard output.",
)
def attacks(config: Path, families: tuple[str, ...], only_pr: bool, export: Path | None) -> None:
    """List the attacks that are made for your agents."""
    from gate.cases.attacks.listing import as_json_lines, as_text
    from gate.cases.sources import affordable
    from gate.changes.sides import load_sides
    from gate.cli.checkout import Checkout
    from gate.core.errors import UsageError, suggest
    from gate.core.run import Mode
    from gate.core.stored import write_files
    from gate.pipeline.discovery import discover, has_unknown_tools
    from gate.pipeline.job import Job
    from gate.pipeline.resources import Resources
    from gate.text.display import loggable

    checkout = Checkout.around(config)
    job = Job(Mode.FULL, checkout.snapshot(), datetime.now(UTC), os.environ, checkout.config)
    sides = load_sides(job.snapshot, job.config)
    project, resources = sides.head, Resources(job, sides)
    if not project.config.attacks.enabled:
        raise UsageError(f"Attacks are off in {checkout.config}. Set `attacks: true` there.")
    programs = [agent for agent in project.agents.values() if has_unknown_tools(agent)]
    if key := resources.missing_key(programs):
        raise UsageError(
            f"A program's tools are learnt from one trial, which needs {key}. Set it, or list its `tools`."
        )
    discovery = discover(sides, project.agents, resources)
    project = discovery.sides.head
    if failed := discovery.failed:
        raise UsageError(f"The program {failed[0]} never reached the model. `gate run` shows why.")
    for family in families:
        if family not in project.risks:
            raise UsageError(f"There is no family `{family}`. {suggest(family, project.risks)}")
    on_pr = affordable(project)
    cases = [
        case
        for case in project.cases.values()
        if case.attack and (case.family in families or not families) and (case.id in on_pr or not only_pr)
    ]
    if export is None:
        click.echo(loggable(as_text(project, cases, on_pr, families or list(project.risks))))
    elif str(export) == "-":
        click.echo(as_json_lines(cases, on_pr), nl=False)
    else:
        write_files(export.parent, {export.name: as_json_lines(cases, on_pr)})
        click.echo(f"Wrote {len(cases):,} attacks to {click.format_filename(export)}.")
