"""`gate schema`."""

from pathlib import Path

import click

from gate.cli.output import say
from gate.core.errors import UsageError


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
