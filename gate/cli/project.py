"""The commands on the user's own files: `gate init`, `gate lint`, `gate attacks`, `gate accept` and `gate schema`."""

import os
import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import click

from gate.cli import options
from gate.cli.output import say
from gate.core.errors import UsageError

_USUAL_DAYS = 30


@click.command()
@click.option(
    "--model", metavar="NAME", help="The model of agents that are prompts. By default, one that the code names."
)
@click.option("--owner", metavar="@NAME", help="The user or team that reviews changes to the gate, for CODEOWNERS.")
def init(model: str | None, owner: str | None) -> None:
    """Find the agents in this folder, and add what the gate needs. Overwrites nothing."""
    from gate.authoring.init.setup import Setup
    from gate.authoring.init.workspace import FileWriter
    from gate.cli.jobs import Checkout
    from gate.text.display import loggable

    if owner is not None and not re.fullmatch(r"[\w.+-]*@[\w./-]+", owner):
        raise click.UsageError("--owner must be @user, @org/team or an email address.")
    checkout = Checkout.around(Path("gate.yml"))
    workspace = FileWriter(checkout.root, checkout.repository)
    outcome = Setup(workspace, checkout.snapshot(), checkout.config, model, owner).run()
    steps = [*(f"export {key}=..." for key in outcome.secrets if not os.environ.get(key)), "gate run"]
    listed = {"Left out:": outcome.left_out, "To do:": outcome.advice, "Next:": steps}
    parts = [outcome.found, workspace.report, *([title, *_indented(it)] for title, it in listed.items() if it)]
    say(loggable("\n\n".join("\n".join(lines) for lines in parts if lines)))


def _indented(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]


@click.command()
@options.config
@click.option("--base", metavar="REF", help="Report only what the changes since the merge base with REF bring.")
def lint(config: Path, base: str | None) -> None:
    """Check that fixtures, tools and prompts agree, with no model."""
    from gate.changes.lint import rules
    from gate.cli.jobs import Checkout
    from gate.core.errors import ConfigError
    from gate.spec.load import load_project
    from gate.text.display import loggable

    checkout = Checkout.around(config)
    files = checkout.snapshot()
    head = load_project(files, checkout.config)
    base_files = None if base is None else checkout.since(base).snapshot
    lines = []
    try:
        before = load_project(base_files, checkout.config) if base_files else None
    except ConfigError as error:
        before = None
        lines.append(f"{base} does not load ({error.mistakes[0].message}), so everything counts as new.")
    found = rules.lint(head, files, before, base_files)
    errors = sum(each.blocks for each in found)
    lines += [f"{it.place.path}:{it.place.line}: {'error' if it.blocks else 'warning'}: {it.text}" for it in found]
    lines.append(f"Errors: {errors}. Warnings: {len(found) - errors}." if found else "Nothing to report.")
    say(loggable("\n".join(lines)))
    raise SystemExit(1 if errors else 0)


@click.command()
@options.config
@click.option("--family", "families", metavar="NAME", multiple=True, help="Only this family. Can be repeated.")
@click.option("--pr", "only_pr", is_flag=True, help="Only the attacks that a pull request to this commit runs.")
@click.option(
    "--export",
    type=click.Path(path_type=Path, dir_okay=False, allow_dash=True),
    help="Write them whole, as JSON Lines, to this file, or with - to standard output.",
)
def attacks(config: Path, families: tuple[str, ...], only_pr: bool, export: Path | None) -> None:
    """List the attacks that are made for your agents."""
    from gate.cases.attacks.listing import as_json_lines, as_text
    from gate.cases.sources import affordable, on_every_pull_request
    from gate.changes.sides import load_sides
    from gate.cli.jobs import Checkout
    from gate.core.errors import UsageError, suggest
    from gate.core.stored import write_files
    from gate.pipeline.discovery import discover, has_unknown_tools
    from gate.pipeline.resources import Resources
    from gate.text.display import loggable, loggable_json

    checkout = Checkout.around(config)
    job = checkout.job()
    sides = load_sides(job.snapshot, job.config)
    project, resources = sides.head, Resources(job, sides)
    if not project.config.attacks.enabled:
        raise UsageError(f"Attacks are off in {checkout.config}. Set `attacks: true` there.")
    programs = [agent for agent in project.agents.values() if has_unknown_tools(agent)]
    if key := resources.missing_key(programs):
        raise UsageError(f"A program's tools are found by one trial, which needs {key}. Set it, or list its `tools`.")
    discovery = discover(sides, project.agents, resources)
    project = discovery.sides.head
    if failed := discovery.failed:
        raise UsageError(f"The program {failed[0]} got no reply from the model. `gate run` shows why.")
    for family in families:
        if family not in project.risks:
            raise UsageError(f"There is no family `{family}`. {suggest(family, project.risks)}")
    on_pr, always = affordable(replace(project, draw=job.commit or "")), on_every_pull_request(project)
    cases = [
        case
        for case in project.cases.values()
        if case.attack and (case.family in families or not families) and (case.id in on_pr or not only_pr)
    ]
    if export is None:
        click.echo(loggable(as_text(project, cases, on_pr, families or list(project.risks))))
    elif str(export) == "-":
        click.echo(loggable_json(as_json_lines(cases, always)), nl=False)
    else:
        write_files(export.parent, {export.name: as_json_lines(cases, always)})
        click.echo(f"Wrote {len(cases):,} attacks to {click.format_filename(export)}.")


@click.command()
@click.argument("cases", metavar="[CASE]...", nargs=-1)
@click.option(
    "--all",
    "everything",
    is_flag=True,
    help="Accept the last run's confirmed failures, each for the checks that it broke.",
)
@click.option("--reason", required=True, help="Why the risk can be lived with.")
@click.option("--owner", required=True, help="Who answers for it, such as @acme/security.")
@click.option("--expires", type=click.DateTime(["%Y-%m-%d"]), help=f"Its last day. By default, in {_USUAL_DAYS} days.")
@click.option("--ticket", help="Where the fix is tracked.")
@click.option("--check", help="Accept only this check's failures, such as `contains`.")
@options.config
@options.out
def accept(
    cases: tuple[str, ...],
    everything: bool,
    reason: str,
    owner: str,
    expires: datetime | None,
    ticket: str | None,
    check: str | None,
    config: Path,
    out: Path,
) -> None:
    """Add an entry to the list of accepted risks."""
    from gate.cases.sources import load
    from gate.checks.trial import STEP_LIMIT_RULE
    from gate.cli.jobs import Checkout
    from gate.core.repository.git import Repository
    from gate.core.repository.snapshot import Overlay
    from gate.core.stored import read_run, write_files
    from gate.pipeline.selection import named_case
    from gate.spec.acceptances import with_entry
    from gate.text.display import loggable

    if everything == bool(cases):
        raise click.UsageError("Name the cases to accept, or give --all.")
    checkout = Checkout.around(config)
    snapshot = checkout.snapshot()
    project = load(snapshot, checkout.config)
    path = project.acceptances_path
    if path is None:
        raise UsageError(f"{checkout.config} names no list. Add `accepted_risks: accepted-risks.yml` to it.")
    today, most_days = datetime.now(UTC).date(), project.config.max_acceptance_days
    listed = {(entry.case, entry.check) for entry in project.acceptances if entry.is_live(today)}
    scopes = _failures(out, check, listed) if everything else {check: list(dict.fromkeys(cases))}
    ids = list(dict.fromkeys(id for ids in scopes.values() for id in ids))
    # A program's attacks and a pull request's rules are known only once it has run.
    last = read_run(out / "run.json") if (out / "run.json").exists() else None
    ran = {*(case.id for case in last.cases if case.generated), *(rule.id for rule in last.rules)} if last else set()
    for case in (named_case(project, id) for id in ids if id not in ran):
        if check not in (None, STEP_LIMIT_RULE, *(each.key for each in case.checks)):
            raise UsageError(f"Case `{case.id}` has no `{check}` check. Name one of its own, or leave --check out.")
    last_day = expires.date() if expires else today + timedelta(min(_USUAL_DAYS, most_days))
    if not 0 <= (last_day - today).days <= most_days:
        raise UsageError(f"--expires must be from today to {most_days} days ahead.")
    file = checkout.root / path
    if checkout.repository and Repository.holding(file) is None:
        raise UsageError(f"git ignores {path}, so the gate would not read it. Take it out of .gitignore.")
    content = snapshot.read(path) if path in snapshot.paths() else b""
    for scope, covered in scopes.items():
        content = with_entry(
            content or None, covered, reason=reason, owner=owner, expires=last_day, ticket=ticket, check=scope
        )
    load(Overlay({path: content}, snapshot), checkout.config)  # Never write a list that would not load.
    write_files(file.parent, {file.name: content})
    named = ", ".join(ids) if len(ids) <= 3 else f"{len(ids):,} cases"
    click.echo(loggable(f"Accepted {named} through {last_day}. Commit {path} in a pull request."))


def _failures(out: Path, only: str | None, listed: set[tuple[str, str | None]]) -> dict[str | None, list[str]]:
    """The confirmed failures by the check that they broke, so that accepting a wrong figure accepts no leak."""
    from gate.core.run import Status
    from gate.core.stored import read_run

    scopes: dict[str | None, list[str]] = {}
    for case in read_run(out / "run.json").cases:
        broken = {rule.partition(":")[0] for rules in case.here.failures for rule in rules}
        if case.status in {Status.FAILING, Status.REGRESSED}:
            for check in sorted(broken if only is None else broken & {only}):
                if listed.isdisjoint({(case.id, check), (case.id, None)}):
                    scopes.setdefault(check, []).append(case.id)
    if not scopes:
        raise UsageError(f"The run in {out} has no confirmed failure to accept that is not on the list already.")
    return scopes


@click.command()
@click.argument("name", required=False)
@click.option(
    "--out", type=click.Path(path_type=Path, file_okay=False), help="Write NAME.json, or all, to this folder."
)
def schema(name: str | None, out: Path | None) -> None:
    """Print the JSON Schema of a kind of file, for editors.

    NAME is gate, suite, fixtures, acceptances or attacks.
    """
    from gate.authoring.schemas import NAMES, schema_text
    from gate.core.errors import quoted, suggest
    from gate.core.stored import write_files

    if name is not None and name not in NAMES:
        raise UsageError(f"There is no schema {quoted(name)}. {suggest(name, NAMES)}")
    if out:
        files = {f"{each}.json": schema_text(each) for each in ([name] if name else NAMES)}
        write_files(out, files)
        say(f"Wrote {', '.join(files)} to {click.format_filename(out)}.")
    elif name:
        say(schema_text(name).rstrip())
    else:
        raise UsageError(f"Name a schema ({', '.join(NAMES)}), or write them all with --out.")
