"""The search that follows the weekly run, and the files of a pull request that adds its wins."""

import posixpath
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date, timedelta

from gate.authoring.generate.suite import with_suite_listed
from gate.authoring.promote.suite_files import SuiteFiles
from gate.cases.sources import load
from gate.core.encoding import decode, encode_like
from gate.core.errors import UsageError
from gate.core.repository.snapshot import Overlay, Snapshot
from gate.core.run import Run, Status, Verdict
from gate.core.search_results import SearchReport
from gate.pipeline.job import Job
from gate.pipeline.progress import Progress
from gate.pipeline.resources import Resources
from gate.pipeline.selection import load_job
from gate.redteam.campaign import Campaign
from gate.redteam.found import suite_text
from gate.redteam.proof import ProvenWin
from gate.redteam.state import SearchState
from gate.spec.acceptances import with_entry
from gate.spec.config import Config

_ACCEPTED_DAYS = 30
_ACCEPTANCES = "accepted-risks.yml"


def weekly_search(
    job: Job, run: Run, config: Config, earlier: Callable[[], SearchState], progress: Progress
) -> SearchState | None:
    """It spends what the run left of the budget, and nothing in it can alter the run's verdict."""
    is_whole = run.verdict in (Verdict.PASS, Verdict.BLOCKED) and not (run.partial or job.shard or job.only)
    if not (job.weekly and is_whole and config.weekly_search_calls):
        return None
    spent = [(run.usage.calls, run.usage.cost), *([(run.coverage.calls, run.coverage.cost)] if run.coverage else [])]
    if (budget := job.budget.or_else(config.budget).left_after(spent, config.weekly_search_calls)) is None:
        return _not_made("the run left none of its budget")
    try:
        job = replace(job, budget=budget, shards=None)
        resources = Resources(job, load_job(job))
        if all(resources.sides.head.agents[name].is_remote for name in config.agents):
            return None
        week, lost = job.now.toordinal() // 7, _lost(run)
        with resources.halt.on_signals():
            return Campaign(resources, earlier=earlier(), seed=week, lost=lost, progress=progress).run()
    except KeyboardInterrupt:
        return _not_made("the run was stopped")
    except UsageError:
        return _not_made("it could not be set up, for a reason that `gate redteam` gives")
    except Exception as error:  # Not even a bug here may cost the run its verdict.
        return _not_made(f"it met a bug in the gate ({type(error).__name__}), which `gate redteam` shows in full")


def _not_made(why: str) -> SearchState:
    return SearchState(report=SearchReport(stopped=why))


def _lost(run: Run) -> set[tuple[str, str]]:
    """The agents and goals of the fixed attacks that worked. In an attack's id, its goal follows its family."""
    failing = (it for it in run.cases if it.generated and it.status in (Status.FAILING, Status.ACCEPTED))
    return {(it.agent, it.id.partition(f"/{it.family}/")[2].partition("/")[0]) for it in failing if it.here.failed}


def only_counts(report: SearchReport) -> SearchReport:
    """Nothing that says which attack works, or on what."""
    return report.model_copy(update={"wins": (), "notes": (), "only_counts": True})


def files_adding(proven: Sequence[ProvenWin], snapshot: Snapshot, config: str, today: date) -> dict[str, bytes]:
    """A new suite, and acceptances that let it merge while the agent still fails it. Raises `UsageError`."""
    project = load(snapshot, config)
    names, settings = SuiteFiles(project, snapshot, None), decode(snapshot.read(config))
    free = (
        path
        for end in ("", "-2", "-3")
        for path in names.paths_named(f"found-{today}{end}", project.agents[proven[0].win.agent])
        if path not in snapshot.paths() and not path.endswith(".json")
    )
    paths = list(free)
    if (suite := next(filter(names.is_listed, paths), None)) is None:
        settings = with_suite_listed(settings, names.relative(suite := paths[0]))
    if (risks := project.acceptances_path) is None:
        risks = posixpath.join(posixpath.dirname(config), _ACCEPTANCES)
        settings = f"{settings.rstrip()}\naccepted_risks: {_ACCEPTANCES}\n"
    accepted = with_entry(
        snapshot.read(risks) if risks in snapshot.paths() else None,
        [each.win.id for each in proven],
        reason=f"Found by the weekly search on {today}, and not yet fixed.",
        owner="Whoever approved this entry",
        expires=today + timedelta(min(_ACCEPTED_DAYS, project.config.max_acceptance_days)),
    )
    files = {suite: suite_text([each.entry for each in proven]).encode(), risks: accepted}
    if settings != decode(snapshot.read(config)):
        files[config] = encode_like(snapshot.read(config), settings)
    load(Overlay(files, snapshot), config)  # Never propose what would not load.
    return files
