"""`gate record`."""

import os
import posixpath
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gate.cli import options
from gate.cli.output import say
from gate.core.errors import UsageError

if TYPE_CHECKING:
    from gate.authoring.record.recording import Recorder
    from gate.cli.jobs import Checkout
    from gate.spec.project import Case, Project


@click.command()
@click.option("--case", "ids", metavar="ID", multiple=True, help="Record only this case. Can be repeated.")
@click.option("--misses", is_flag=True, help="Fill just the last run's replay misses, and call no model.")
@click.option("--trials", type=click.IntRange(min=1), metavar="N", help="Trials to pool for each case.  [default: 1]")
@click.option("--allow", metavar="TOOL", multiple=True, help="Really call this side-effect tool. Can be repeated.")
@click.option("--keep", metavar="NAME", multiple=True, help="A field or tool with nothing private. Can be repeated.")
@click.option("--to", type=click.Path(path_type=Path, dir_okay=False), help="The file to add to, not the suite's own.")
@options.config
@options.out
def record(
    ids: tuple[str, ...],
    misses: bool,
    trials: int | None,
    allow: tuple[str, ...],
    keep: tuple[str, ...],
    to: Path | None,
    config: Path,
    out: Path,
) -> None:
    """Call the real tools, and freeze their responses as fixtures."""
    import asyncio

    from gate.authoring.record.calls import RealCalls
    from gate.authoring.record.files import FixturePool
    from gate.authoring.record.recording import Recorder
    from gate.cases.sources import load
    from gate.changes.sides import Sides
    from gate.cli.jobs import Checkout
    from gate.core.repository.git import Folder
    from gate.core.stored import read_run
    from gate.live.private import public_in
    from gate.pipeline.resources import Resources
    from gate.privacy.responses import PrivateResponses
    from gate.spec.secrets import redactor_for

    if misses and trials:
        raise click.UsageError("--misses runs no trials. Leave out --trials.")
    checkout = Checkout.around(config)
    job = checkout.job()
    project = load(job.snapshot, job.config)
    _require_tools(project, allow)
    cases = _cases(project, ids)
    resources = Resources(job, Sides(project, job.snapshot))
    if not misses and (key := resources.missing_key(project.agents[case.agent] for case in cases)):
        raise UsageError(f"There is no model key: set {key}. With --misses, none is needed.")
    runner = resources.runner(project.agents.values())
    private = PrivateResponses(public_in(project, with_promoted=True).text, keep)
    calls = RealCalls(project, runner, redactor_for(project, os.environ).redact, allow, private)
    recorder = Recorder(
        project, runner, calls, FixturePool(project, Folder(checkout.root), destination(to, checkout) if to else None)
    )
    try:
        asyncio.run(
            recorder.from_run(cases, read_run(out / "run.json")) if misses else recorder.from_trials(cases, trials or 1)
        )
    finally:  # What the real tools have answered outlasts an interruption.
        _write(recorder, checkout)
    _summarise(recorder, checkout)
    raise SystemExit(3 if recorder.problems else 0)


def _require_tools(project: "Project", allowed: tuple[str, ...]) -> None:
    from gate.core.errors import quoted, suggest

    if not (tools := project.config.tools):
        raise UsageError(f"{project.path} has no `tools`. Add them, to say where each tool really runs.")
    for tool in allowed:
        if tool not in tools:
            raise UsageError(f"--allow names {quoted(tool)}, which is not among the `tools`. {suggest(tool, tools)}")


def _cases(project: "Project", ids: tuple[str, ...]) -> list["Case"]:
    from gate.authoring.record.recording import is_recordable
    from gate.pipeline.selection import named_case

    named = [named_case(project, id) for id in dict.fromkeys(ids)]
    for case in named:
        if not is_recordable(case, project):
            raise UsageError(f"`{case.id}` is a generated attack, or its tools are live, so it is never recorded.")
    if cases := named or [case for case in project.cases.values() if is_recordable(case, project)]:
        return cases
    raise UsageError(f"{project.path} has no case that reads fixtures. Write a suite for one of its agents.")


def destination(to: Path, checkout: "Checkout") -> str:
    from gate.spec.readers.files import DATA_SUFFIXES

    if not to.resolve().is_relative_to(checkout.root.resolve()) or not to.name.lower().endswith(DATA_SUFFIXES):
        raise UsageError(f"No suite could read {to}. Give --to a .yml, .yaml or .json file in the repository.")
    return to.resolve().relative_to(checkout.root.resolve()).as_posix()


def _write(recorder: "Recorder", checkout: "Checkout") -> None:
    from gate.authoring.record.files import RecordedFile
    from gate.cases.sources import load
    from gate.core.repository.git import Folder
    from gate.core.repository.snapshot import Overlay
    from gate.core.stored import write_files

    # Read anew, as one may have been edited meanwhile.
    files = (
        replace(RecordedFile.open(Folder(checkout.root), each.path), added=each.added) for each in recorder.pool.grown
    )
    contents = {file.path: file.written() for file in files}
    if contents:
        load(Overlay(contents, checkout.snapshot()), checkout.config)  # Never write what would not load.
    for path, content in contents.items():
        file = (checkout.root / path).resolve()
        write_files(file.parent, {file.name: content})


def _summarise(recorder: "Recorder", checkout: "Checkout") -> None:
    from gate.text.display import as_json, excerpt, listing, loggable

    lines = []
    for file in recorder.pool.grown:
        lines.append(f"Added {len(file.added)} {'fixture' if len(file.added) == 1 else 'fixtures'} to {file.path}:")
        for each in file.added:
            failure = f" (an error: {excerpt(each.error)})" if each.error else ""
            lines.append(f"  {each.tool} {excerpt(as_json(each.args), 100)}{failure}")
    if changed := list(recorder.calls.private.changed):
        lines.append(f"Made up what may be private in {listing(changed, str)}. To keep a field's values, use --keep.")
    for suite, paths in sorted(recorder.pool.unlisted.items()):
        listed = next(case.fixture_files for case in recorder.project.cases.values() if case.suite_path == suite)
        names = [posixpath.relpath(path, posixpath.dirname(checkout.config) or ".") for path in (*listed, *paths)]
        lines += [f"{'Replace `fixtures` in' if listed else 'Add to'} {suite}:", f"  fixtures: {as_json(names)}"]
    lines += [f"Not recorded, in {id}: {problem}" for problem, id in recorder.problems.items()]
    say(loggable("\n".join(lines)) or "Every call already has a fixture.")
