"""`gate score`."""

from io import BufferedReader

import click

from gate.errors import UsageError


@click.command()
@click.argument("file", type=click.File("rb"))
def score(file: BufferedReader) -> None:
    """Judge recorded conversations.

    FILE is JSON Lines of {id, messages, expect, lang}, or - for standard input. Prints a line of findings for each.
    Exit codes: 0 no findings, 1 findings, 2 a line could not be read, 3 a line could not be judged.
    """
    from gate.pipeline.score import Fault, read_lines, score_line
    from gate.report.plain import loggable

    count, has_findings, faults, unchecked = 0, False, set(), []
    for number, line in read_lines(iter(file.read1, b"")):
        result = score_line(line)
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
    raise SystemExit(1 if has_findings else 2 if Fault.BAD_INPUT in faults else 3 if faults else 0)
