"""The Action: read the runner's environment, build the clients, evaluate, publish."""

import io
import sys
import traceback
from collections.abc import Mapping
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from gate.errors import UsageError
from gate.github.clients import connect
from gate.github.evaluation import Evaluation
from gate.github.event import read_event
from gate.github.inputs import Inputs, read_inputs
from gate.github.outcome import Outcome
from gate.github.publishing import Published, Publisher
from gate.github.rerun import Rerun
from gate.github.routing import Idle, Reviewed, Route, route
from gate.github.runner import Runner
from gate.github.workspace import open_workspace
from gate.run import Verdict


def main(env: Mapping[str, str]) -> int:
    """Returns the exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # The runner reads UTF-8 whatever the locale.
    runner, now = Runner(env, sys.stdout), datetime.now(UTC)
    try:
        outcome, published = _act(env, runner, now)
    except UsageError as error:
        outcome, published = Outcome.failed(error, Inputs().config, now, env), Published()
    outcome.tell(runner, published)
    return outcome.exit_code


def _act(env: Mapping[str, str], runner: Runner, now: datetime) -> tuple[Outcome, Published]:
    event, inputs = read_event(env), read_inputs(env)
    workspace = open_workspace(Path(env.get("GITHUB_WORKSPACE") or "."), inputs.config)
    chosen = route(event, inputs)
    if isinstance(chosen, Idle):
        return Outcome.bare(Verdict.SKIPPED, chosen.reason, workspace.config, now), Published()
    clients = connect(env, event, inputs, runner)
    with closing(clients.rest):
        if isinstance(chosen, Reviewed):
            ending = Rerun(event, chosen.pull, workspace.config, clients).answer(mirror=inputs.mirror_gate)
            return Outcome.bare(ending.verdict, ending.reason, workspace.config, now, *ending.notes), Published()
        outcome = _evaluate(Evaluation(env, event, inputs, workspace, clients), chosen, now)
        return outcome, Publisher(event, inputs, workspace, clients).publish(outcome.run, chosen)


def _evaluate(evaluation: Evaluation, chosen: Route, now: datetime) -> Outcome:
    """Whatever goes wrong is published too, so that an earlier green comment does not stand."""
    try:
        return Outcome.of(evaluation.run(chosen, now))
    except Exception as error:
        if not isinstance(error, UsageError):
            evaluation.clients.runner.log(traceback.format_exc())
        return Outcome.failed(error, evaluation.workspace.config, now, evaluation.env)
