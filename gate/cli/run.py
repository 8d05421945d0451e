"""`gate run`, `gate merge` and `gate plan`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from gate.cli import options
from gate.cli.output import say

if TYPE_CHECKING:
    from gate.pipeline.forecast import Forecast, Planned

_IN_OUT = "\0"  # No path can be this.


@click.command()
@options.selection
@options.shard
@click.option(
    "--resume",
    is_flag=False,
    flag_value=_IN_OUT,
    metavar="[RUN]",
    help="Carry on from a run that was stopped. By default, the run.json in --out, if there is one.",
)
@click.option(
    "--probes",
    type=click.Path(path_type=Path),
    metavar="RUN",
    help="The run that has the probes that --case names. By default, the run.json in --out.",
)
@options.out
def run(resume: str | None, probes: Path | None, out: Path, **selection: Any) -> None:
    """Run the suites and give a verdict."""
    from dataclasses import replace

    from gate.cli.jobs import carry_out, job_from
    from gate.core.stored import clear_reports, read_run, run_file

    kept = run_file(probes or out)
    is_named = probes or (any("/rule/" in id for id in selection["cases"]) and kept.exists())
    earlier = read_run(kept).probes if is_named else ()
    clear_reports(out, out if resume else selection["baseline"])  # Even an unknown --base must not leave a pass.
    job = replace(job_from(**selection), probes=earlier)
    if resume == _IN_OUT and not (out / "run.json").exists():
        click.echo(f"There is no run to resume in {click.format_filename(out)}, so this one starts afresh.", err=True)
    elif resume is not None:
        job = replace(job, resumed=read_run(run_file(out if resume == _IN_OUT else Path(resume))))
    raise SystemExit(carry_out(job, out).exit_code)


@click.command()
@click.argument("shards", nargs=-1, required=True, type=click.Path(path_type=Path))
@options.selection
@options.out
def merge(shards: tuple[Path, ...], out: Path, **selection: Any) -> None:
    """Retest what the shards of a run found, and give its verdict.

    Each of SHARDS is a shard's run.json, its folder, or a folder of those. Use the checkout that they ran on.
    --config, --base, --case and --trials are theirs, unless given.
    """
    from dataclasses import replace

    from gate.cli.jobs import Checkout, carry_out, job_from
    from gate.core.errors import UsageError
    from gate.core.stored import clear_reports, read_run
    from gate.text.display import loggable

    files = [file for shard in shards for file in _run_files(shard, out)]
    if own := next((file for file in files if file.resolve() == (out / "run.json").resolve()), None):
        raise UsageError(f"The merge would overwrite the shard {own}. Give it another folder with --out.")
    clear_reports(out, selection["baseline"])
    runs = []
    for file in files:
        try:
            runs.append(read_run(file))
        except UsageError as error:  # The merge then finds that shard missing, and says so in its reports.
            click.echo(loggable(str(error)), err=True)
    if first := next((run for run in runs if run.partial and run.partial.shard), None):
        assert first.partial
        theirs = {
            "base": first.base and first.base.ref,
            "cases": first.partial.only,
            "trials": first.partial.first_trials,
        }
        selection |= {name: value for name, value in theirs.items() if not selection[name]}
        if click.get_current_context().get_parameter_source("config") is ParameterSource.DEFAULT:
            config = Checkout.around(selection["config"]).root / first.config
            selection["config"] = config if config.is_file() else selection["config"]
    raise SystemExit(carry_out(replace(job_from(**selection), shards=runs), out).exit_code)


def _run_files(path: Path, out: Path) -> list[Path]:
    from gate.core.stored import run_file

    own = run_file(path)
    is_earlier_merge = path.resolve() == out.resolve() and not _is_shard(own)
    inner = [] if own.exists() and not is_earlier_merge else sorted(path.glob("*/run.json"))
    return [file for file in inner if file.parent.resolve() != out.resolve()] or [own]


def _is_shard(file: Path) -> bool:
    from gate.core.errors import UsageError
    from gate.core.stored import read_run

    try:
        partial = read_run(file).partial
    except UsageError:
        return False
    return bool(partial and partial.shard)


@click.command()
@options.selection
@options.shard
@click.option("--out", metavar="DIRECTORY", help="Where the last run is, if not in gate-out. Nothing is written.")
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON, with every case.")
def plan(as_json: bool, out: str | None, baseline: Path | None, **selection: Any) -> None:
    """Show what `gate run` would run, why, and what it would cost.

    It calls no model and starts no program. The estimate comes from the trials in --baseline, or else the last
    run's in --out.
    """
    import json
    from dataclasses import replace

    from gate.cli.jobs import job_from
    from gate.pipeline.earlier.baseline import read_baseline
    from gate.pipeline.forecast import forecast
    from gate.pipeline.job import Local
    from gate.text.display import loggable, loggable_json

    job = job_from(baseline=None, **selection)
    if baseline:  # Unlike a run, a plan has a use for it with no base.
        earlier = read_baseline(baseline)
        job = replace(job, platform=Local(earlier))
        if earlier.note and job.base is None:
            click.echo(loggable(earlier.note), err=True)
    result = forecast(job, Path(out or "gate-out", "run.json"))
    if as_json:
        say(loggable_json(json.dumps(result.model_dump(mode="json"))))
    else:
        say(loggable("\n\n".join(_paragraphs(result))))


def _paragraphs(forecast: "Forecast") -> Iterator[str]:
    from tabulate import tabulate

    from gate.text.display import count, listing, one_line

    if forecast.changed:
        yield f"Changed: {listing(forecast.changed, one_line, 10)}"
    rows: dict[tuple[str | None, str, str], list[Planned]] = defaultdict(list)
    for case in forecast.cases:
        rows[None if case.generated else case.id, case.family, case.why].append(case)
    if rows:
        table = [
            (one_line(id or count(len(cases), "built-in attack")), family, why, *_figures(cases))
            for (id, family, why), cases in rows.items()
        ]
        headers = ("Case", "Family", "Why", "Trials", "On the base", "Calls", "Cost")
        yield tabulate(table, headers, disable_numparse=True, colalign=["left"] * 3 + ["right"] * 4)
    if forecast.notes:
        yield "\n".join(one_line(note, 600) for note in forecast.notes)
    if forecast.verdict:
        yield f"Nothing would run, and the verdict would be {forecast.verdict}: {forecast.reason}."
        return
    trials = count(sum(case.trials + case.base_trials for case in forecast.cases), "first trial")
    calls = "unknown" if forecast.calls is None else f"about {forecast.calls:,}"
    cost = "unknown" if forecast.dollars is None else f"about {_dollars(forecast.dollars)}"
    yield (
        f"Would run {count(len(forecast.cases), 'case')} in {trials}. Model calls: {calls}. Cost: {cost}.\n"
        "A case that fails is retested, which costs more."
    )
    if forecast.search_calls:
        cost = "" if forecast.search_dollars is None else f", or about {_dollars(forecast.search_dollars)}"
        yield f"The weekly run also searches for attacks, in at most {count(forecast.search_calls, 'call')}{cost}."


def _figures(cases: Sequence["Planned"]) -> tuple[str, ...]:
    from gate.pipeline.forecast import TrialEstimate

    total = sum((TrialEstimate(case.calls, case.dollars) for case in cases), TrialEstimate())
    trials = sum(case.trials for case in cases), sum(case.base_trials for case in cases)
    calls = "unknown" if total.calls is None else f"{total.calls:,.0f}"
    return *(f"{number:,}" for number in trials), calls, _dollars(total.dollars)


def _dollars(amount: float | None) -> str:
    from gate.report.wording import dollars

    return "unknown" if amount is None else dollars(amount)
