"""Everything that the Action talks to."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from gate.github.baselines import Baselines
from gate.github.downloads import Downloads
from gate.github.event import Event
from gate.github.failures import Patience
from gate.github.inputs import Inputs
from gate.github.rest import Rest
from gate.github.runner import Runner
from gate.github.uploads import Uploads


@dataclass(frozen=True)
class Clients:
    runner: Runner
    rest: Rest
    baselines: Baselines
    downloads: Downloads
    uploads: Uploads


def connect(env: Mapping[str, str], event: Event, inputs: Inputs, runner: Runner) -> Clients:
    """Sends nothing yet. The artifact service has a patience of its own, so its outage does not cost the comment."""
    rest = Rest(event.api_url, event.repository, inputs.github_token, Patience())
    downloads = Downloads(event.api_url, event.repository, inputs.github_token, Patience())
    uploads = Uploads(env.get("ACTIONS_RESULTS_URL", ""), env.get("ACTIONS_RUNTIME_TOKEN", ""), Patience(), runner.mask)
    if (days := env.get("GITHUB_RETENTION_DAYS", "")).isdecimal():
        uploads = replace(uploads, most_days=int(days))
    return Clients(runner, rest, Baselines(rest, downloads, inputs.baseline_workflows), downloads, uploads)
