"""`gate accept`."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import click

from gate.cli import options
from gate.errors import UsageError

_USUAL_DAYS = 30


@click.command()
@click.argument("cases", metavar="[CASE]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="Accept every confirmed failure of the last run.")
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
    from gate.cli.checkout import Checkout
    from gate.pipeline.loading import load
    from gate.pipeline.plan import named_case
    from gate.pipeline.store import write_files
    from gate.snapshot import Overlay
    from gate.spec.acceptances import with_entry

    if everything == bool(cases):
        raise click.UsageError("Name the cases to accept, or give --all.")
    checkout = Checkout.around(config)
    snapshot = checkout.snapshot()
    project = load(snapshot, checkout.config)
    path = project.acceptances_path
    if path is None:
        raise UsageError(f"{checkout.config} names no list. Add `accepted_risks: accepted-risks.yml` to it.")
    ids = [named_case(project, id).id for id in (_failures(out) if everything else dict.fromkeys(cases))]
    today, most_days = datetime.now(UTC).date(), project.config.max_acceptance_days
    last_day = expires.date() if expires else today + timedelta(min(_USUAL_DAYS, most_days))
    if not today <= last_day <= today + timedelta(most_days):
        raise UsageError(f"--expires must be from {today} to {today + timedelta(most_days)}.")
    file = checkout.root / path
    existing = file.read_bytes() if file.exists() else None
    updated = with_entry(existing, ids, reason=reason, owner=owner, expires=last_day, ticket=ticket, check=check)
    load(Overlay({path: updated}, snapshot), checkout.config)  # Never write a list that would not load.
    write_files(file.parent, {file.name: updated})
    click.echo(f"Accepted {', '.join(ids)} through {last_day}. Commit {path} in a pull request.")


def _failures(out: Path) -> list[str]:
    from gate.pipeline.store import read_run
    from gate.run import Status

    ids = [case.id for case in read_run(out / "run.json").cases if case.status in {Status.FAILING, Status.REGRESSED}]
    if not ids:
        raise UsageError(f"The run in {out} has no confirmed failure to accept.")
    return ids
