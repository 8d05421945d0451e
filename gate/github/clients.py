"""Everything that the Action talks to."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from gate.github.artifacts.baselines import Baselines
from gate.github.artifacts.transfer import Downloads, Uploads
from gate.github.event import Event
from gate.github.inputs import Inputs
from gate.github.rest import Rest, RetryBudget
from gate.github.runner import ActionRunner


@dataclass(frozen=True)
class Clients:
    runner: ActionRunner
    rest: Rest
    baselines: Baselines
    downloads: Downloads
    uploads: Uploads


def connect(env: Mapping[str, str], event: Event, inputs: Inputs, runner: ActionRunner) -> Clients:
    """Sends nothing yet. The artifact service has its own retry budget, so its outage does not cost the comment."""
    rest = Rest(event.api_url, event.repository, inputs.github_token, RetryBudget())
    downloads = Downloads(event.api_url, event.repository, inputs.github_token, RetryBudget())
    uploads = Uploads(
        env.get("ACTIONS_RESULTS_URL", ""), env.get("ACTIONS_RUNTIME_TOKEN", ""), RetryBudget(), runner.mask
    )
    if (days := env.get("GITHUB_RETENTION_DAYS", "")).isdecimal():
        uploads = replace(uploads, most_days=int(days))
    return Clients(runner, rest, Baselines(rest, downloads, inputs.baseline_workflows), downloads, uploads)
