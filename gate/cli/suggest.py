"""`gate suggest`."""

import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gate.cli import options
from gate.cli.output import say
from gate.core.errors import UsageError

if TYPE_CHECKING:
    from gate.authoring.suggest.adviser import Adviser
    from gate.authoring.suggest.proposal import FailureGroup
    from gate.authoring.suggest.search import Search
    from gate.cli.jobs import Checkout
    from gate.core.run import Run
    from gate.pipeline.job import Job
    from gate.spec.project import Project

_PATCH = "suggestion.patch"


@click.command()
@click.argument("file", required=False, type=click.Path(path_type=Path, dir_okay=False))
@options.config
@click.option("--model", metavar="NAME", help="The model that proposes edits.  [default: the judge]")
@click.option("--rules-only", is_flag=True, help="Ask no model for edits. The reruns still call the agent's.")
@click.option(
    "--proposals", type=click.IntRange(min=1), default=8, show_default=True, metavar="N", help="Try at most so many."
)
@options.concurrency
@click.option("--trials", type=click.IntRange(min=1), metavar="N", help="First trials for each case in a rerun.")
@options.out
def suggest(
    file: Path | None,
    config: Path,
    model: str | None,
    rules_only: bool,
    proposals: int,
    concurrency: int | None,
    trials: int | None,
    out: Path,
) -> None:
    """Group a run's failures, and offer a patch that a rerun has proven.

    FILE is a run.json, by default the last run's. Your files are left as they are.
    Exit codes: 0 a patch or nothing to fix, 1 no edit was proven, 2 wrong usage, 3 errors stood in the way.
    """
    from gate.authoring.suggest.removed import RemovedLines
    from gate.authoring.suggest.rerun import Reruns
    from gate.authoring.suggest.search import Search
    from gate.cases.sources import load
    from gate.cli.jobs import Checkout
    from gate.core.stored import read_run, write_files
    from gate.pipeline.progress import shown_progress

    if rules_only and model:
        raise click.UsageError("--rules-only asks no model. Leave out --model.")
    checkout = Checkout.around(config)
    job = checkout.job(trials=trials, concurrency=concurrency)
    project = load(job.snapshot, job.config)
    write_files(out, {})  # A folder that cannot be made should fail before the model is paid.
    (out / _PATCH).unlink(missing_ok=True)  # An earlier one must not pass for this one's.
    run = read_run(file := file or out / "run.json")
    groups = _groups(run, file, project)
    causes = {case.id: case.cause.diff for case in run.cases if case.cause}
    ids = tuple(dict.fromkeys(id for group in groups for id in group.ids))
    with shown_progress() as progress:
        adviser = None if rules_only else _adviser(job, project, groups, model)
        removed = RemovedLines(project, job.snapshot, checkout.repository, causes)
        search = Search(Reruns(job, project, ids, progress), removed, adviser, proposals)
        search.run(groups)
    raise SystemExit(_report(search, groups, checkout, out))


def _groups(run: "Run", file: Path, project: "Project") -> list["FailureGroup"]:
    """Those that an edit could fix. Ends the command when there are none."""
    from dataclasses import replace

    from gate.authoring.suggest.proposal import group_failures
    from gate.authoring.suggest.search import group_lines
    from gate.core.run import Verdict
    from gate.text.display import loggable

    if run.traces_withheld:
        raise UsageError(f"{file} has no traces, as `report.traces` is false. Run the gate here with it set to true.")
    if not (found := group_failures(run)):
        is_sound = run.verdict in (Verdict.PASS, Verdict.SKIPPED)
        say(f"{file} has no confirmed failure to fix." + ("" if is_sound else f" Its verdict is {run.verdict}."))
        raise SystemExit(3 if run.verdict is Verdict.INCONCLUSIVE else 0)
    groups = []
    for group in found:
        agent, samples = project.agents.get(group.agent), tuple(it for it in group.samples if it.case in project.cases)
        if agent and agent.program:
            why = "Only an agent with a `prompt` can be edited."
        elif agent and samples:
            groups.append(replace(group, samples=samples))
            continue
        else:
            why = f"{project.path} no longer has these cases."
        say(loggable("\n".join((*group_lines(group, ()), f"  {why}"))))
    if not groups:
        raise SystemExit(1)
    return groups


def _adviser(job: "Job", project: "Project", groups: list["FailureGroup"], name: str | None) -> "Adviser":
    from gate.authoring.suggest.adviser import Adviser
    from gate.changes.sides import Sides
    from gate.pipeline.resources import Resources
    from gate.spec.secrets import redactor_for

    model = project.config.judging_model or project.agents[groups[0].agent].model.model_copy(update={"params": {}})
    model = model.model_copy(update={"name": name, "params": {}}) if name and name != model.name else model
    models = Resources(job, Sides(project, job.snapshot)).models
    return Adviser(models, model, project.config.limits, redactor_for(project, os.environ).redact)


def _report(search: "Search", groups: list["FailureGroup"], checkout: "Checkout", out: Path) -> int:
    from gate.authoring.suggest.editing import unified_diff
    from gate.authoring.suggest.search import Fate, group_lines, proof_lines
    from gate.core.encoding import decode
    from gate.core.stored import write_files
    from gate.spec.secrets import redactor_for
    from gate.text.display import loggable

    lines = [line for group in groups for line in (*group_lines(group, search.attempts), "")]
    if search.proof:
        root, snapshot = checkout.root.resolve(), search.reruns.job.snapshot
        # To git, a link's content is the path that it leads to.
        changes = {
            (root / path).resolve().relative_to(root).as_posix(): (snapshot.read(path), content)
            for path, content in search.files.items()
        }
        write_files(out, {_PATCH: unified_diff(changes)})
        shown = {
            path: (decode(old, "replace").encode(), decode(new, "replace").encode())
            for path, (old, new) in changes.items()
        }
        within = "" if root == Path.cwd().resolve() else f"-C {shlex.quote(str(root))} "
        patch = out.resolve() / _PATCH if within else out / _PATCH
        lines += [unified_diff(shown).decode(), *proof_lines(search.proof)]
        lines.append(f"Read it, and then apply it: git {within}apply {shlex.quote(str(patch))}")
        code = 0
    elif any(attempt.fate is Fate.ERROR for attempt in search.attempts):
        lines, code = [*lines, "No patch is offered, and errors stood in the way."], 3
    elif search.reruns.still_failing:
        is_tried = any(attempt.proposal for attempt in search.attempts)
        why = "no edit both fixed a case and broke none" if is_tried else "no edit was proposed"
        lines, code = [*lines, f"No patch is offered: {why}."], 1
    else:
        lines, code = [*lines, "Nothing is left to fix."], 0
    say(loggable(redactor_for(search.reruns.project, os.environ).redact("\n".join(lines))))
    return code
