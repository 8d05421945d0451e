"""The Action: read the runner's environment, build the clients, evaluate, publish."""

import io
import sys
import traceback
from collections.abc import Mapping
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from gate.core.errors import UsageError
from gate.core.halt import signals_held
from gate.core.ownership import handing_back
from gate.core.run import Shard, Verdict
from gate.core.stored import clear_reports
from gate.github.artifacts.shards import Shards
from gate.github.clients import connect
from gate.github.evaluation import Evaluation
from gate.github.event import read_event
from gate.github.inputs import Inputs, Live, open_workspace, read_inputs
from gate.github.outcome import StepOutcome
from gate.github.posts.publishing import Published, Publisher
from gate.github.rest import GitHubError
from gate.github.routing import Idle, Reviewed, route
from gate.github.runner import ActionRunner
from gate.report.files import report_files
from gate.report.markdown import escape


def main(env: Mapping[str, str]) -> int:
    """Returns the exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # The runner reads UTF-8 whatever the locale.
    runner, now = ActionRunner(env, sys.stdout), datetime.now(UTC)
    try:
        outcome, published = _act(env, runner, now)
    except UsageError as error:
        _clear_reports(env)
        outcome, published = StepOutcome.failed(error, Inputs().config, now, env), Published()
    outcome.tell(runner, published)
    return outcome.exit_code


def _clear_reports(env: Mapping[str, str]) -> None:
    """For a step whose inputs or event cannot be used, and which writes no reports of its own."""
    folder = Path(env.get("GITHUB_WORKSPACE") or ".")
    out, baseline = (env.get(name, "").strip() for name in ("INPUT_OUT", "INPUT_BASELINE-FILE"))
    with suppress(UsageError):
        clear_reports(folder / (out or Inputs().out), folder / baseline if baseline else None)


def _act(env: Mapping[str, str], runner: ActionRunner, now: datetime) -> tuple[StepOutcome, Published]:
    event, inputs = read_event(env), read_inputs(env)
    workspace = open_workspace(Path(env.get("GITHUB_WORKSPACE") or "."), inputs.config)
    chosen = route(event, inputs)
    if isinstance(chosen, Idle):
        return StepOutcome.bare(Verdict.SKIPPED, chosen.reason, workspace.config, now), Published()
    clients = connect(env, event, inputs, runner)
    with closing(clients.rest), ExitStack() as held:
        if isinstance(chosen, Reviewed):
            from gate.github.approvals.rerun import Rerun

            ending = Rerun(event, chosen.pull, workspace.config, clients).answer(mirror=inputs.mirror_gate)
            return StepOutcome.bare(ending.verdict, ending.reason, workspace.config, now, *ending.notes), Published()
        evaluation = Evaluation(env, event, inputs, workspace, clients)
        if isinstance(chosen, Live):
            held.enter_context(handing_back([workspace.folder]))  # Such as the file of `store`.
            try:
                return _after_the_merge(evaluation, chosen, now)
            except (Exception, KeyboardInterrupt) as error:
                return _failed(error, evaluation, now), Published()
        heard = held.enter_context(signals_held())  # A cancelled job still publishes what it has.
        # Whatever goes wrong is published too, so that an earlier green comment does not stand.
        try:
            outcome = StepOutcome.of(evaluation.run(chosen, now))
        except (Exception, KeyboardInterrupt) as error:
            outcome = _failed(error, evaluation, now)
        publisher = Publisher(event, inputs, workspace, clients)
        if isinstance(inputs.shard, Shard):
            return _hand_over(outcome, inputs.shard, publisher, is_cancelled=heard.number is not None)
        return outcome, publisher.publish(outcome.run, chosen)


def _after_the_merge(evaluation: Evaluation, mode: Live, now: datetime) -> tuple[StepOutcome, Published]:
    if mode is Live.PROMOTE:
        from gate.github.live.promoting import Promoting

        return Promoting(evaluation, now).propose()
    from gate.github.live.watching import Watching

    watching = Watching(evaluation, now)
    return watching.canary() if mode is Live.CANARY else watching.drift()


def _hand_over(
    outcome: StepOutcome, shard: Shard, publisher: Publisher, *, is_cancelled: bool
) -> tuple[StepOutcome, Published]:
    """A shard gives no verdict, so its step succeeds once the merge can read its work."""
    run, files = outcome.run, report_files(outcome.run)
    published = publisher.publish_files(files, upload=False)
    if run.partial is None:
        return outcome, published
    # The merge runs even when its workflow is cancelled, and would pay for every trial that the shards left undone.
    if is_cancelled and run.partial.stopped:
        return replace(outcome, exit_code=3), published
    try:
        Shards(publisher.clients, publisher.event, run.config).hand_over(shard, files["run.json"])
    except GitHubError as error:
        problem = f"Shard {shard} could not be handed to the merge: {error}."
        return replace(outcome, exit_code=3), replace(published, problems=(*published.problems, problem))
    state = f"was not finished: {run.reason}" if run.partial.stopped and run.reason else "is done"
    text = f"Shard {shard} {state}. This is no verdict: the step that merges the shards gives that."
    return StepOutcome(run, 0, (), log=text, summary=escape(text, 600)), published


def _failed(error: BaseException, evaluation: Evaluation, now: datetime) -> StepOutcome:
    if not isinstance(error, UsageError | KeyboardInterrupt):
        evaluation.clients.runner.log(traceback.format_exc())
    return StepOutcome.failed(error, evaluation.workspace.config, now, evaluation.env)
