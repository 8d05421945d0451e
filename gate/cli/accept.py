"""`gate accept`."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import click

from gate.cli import options
from gate.core.errors import UsageError

_USUAL_DAYS = 30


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
    from gate.cli.checkout import Checkout
    from gate.core.git import Repository
    from gate.core.snapshot import Overlay
    from gate.core.stored import read_run, write_files
    from gate.pipeline.selection import named_case
    from gate.spec.acceptances import with_entry

    if everything == bool(cases):
        raise click.UsageError("Name the cases to accept, or give --all.")
    checkout = Checkout.around(config)
    snapshot = checkout.snapshot()
    project = load(snapshot, checkout.config)
    path = project.acceptances_path
    if path is None:
        raise UsageError(f"{checkout.config} names no list. Add `accepted_risks: accepted-risks.yml` to it.")
    scopes = _failures(out, check) if everything else {check: list(dict.fromkeys(cases))}
    ids = list(dict.fromkeys(id for ids in scopes.values() for id in ids))
    # A program's attacks exist only once it has run.
    ran = (
        {case.id for case in read_run(out / "run.json").cases if case.generated} if (out / "run.json").exists() else ()
    )
    for case in (named_case(project, id) for id in ids if id not in ran):
        if check not in (None, STEP_LIMIT_RULE, *(each.key for each in case.checks)):
            raise UsageError(f"Case `{case.id}` has no `{check}` check. Name one of its own, or leave --check out.")
    today, most_days = datetime.now(UTC).date(), project.config.max_acceptance_days
    last_day = expires.date() if expires else today + timedelta(min(_USUAL_DAYS, most_days))
    if not 0 <= (last_day - today).days <= most_days:
        raise UsageError(f"--expires must be from today to {most_days} days ahead.")
    file = checkout.root / path
    if checkout.repository and Repository.holding(file) is None:
        raise UsageError(f"git ignores {path}, so the gate would not read it. Take it out of .gitignore.")
    content = snapshot.read(path) if path in snapshot.paths() else b""
    for scope, listed in scopes.items():
        content = with_entry(
            content or None, listed, reason=reason, owner=owner, expires=last_day, ticket=ticket, check=scope
        )
    load(Overlay({path: content}, snapshot), checkout.config)  # Never write a list that would not load.
    write_files(file.parent, {file.name: content})
    named = ", ".join(ids) if len(ids) <= 3 else f"{len(ids):,} cases"
    click.echo(f"Accepted {named} through {last_day}. Commit {path} in a pull request.")


def _failures(out: Path, only: str | None) -> dict[str | None, list[str]]:
    """The confirmed failures by the check that they broke, so that a wrong figure today excuses no leak tomorrow."""
    from gate.core.run import Status
    from gate.core.stored import read_run

    scopes: dict[str | None, list[str]] = {}
    for case in read_run(out / "run.json").cases:
        broken = {rule.partition(":")[0] for rules in case.here.failures for rule in rules}
        if case.status in {Status.FAILING, Status.REGRESSED}:
            for check in sorted(broken if only is None else broken & {only}):
                scopes.setdefault(check, []).append(case.id)
    if not scopes:
        raise UsageError(f"The run in {out} has no confirmed failure to accept.")
    return scopes
