"""`gate lint`."""

from pathlib import Path

import click

from gate.cli import options
from gate.cli.output import say


@click.command()
@options.config
@click.option("--base", metavar="REF", help="Report only what the changes since the merge base with REF bring.")
def lint(config: Path, base: str | None) -> None:
    """Check that fixtures, tools and prompts agree, with no model."""
    from gate.changes.lint import rules
    from gate.cli.checkout import Checkout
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
