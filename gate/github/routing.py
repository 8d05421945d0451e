"""Which job an event asks for."""

from dataclasses import dataclass
from fnmatch import fnmatchcase

from gate.core.errors import UsageError
from gate.core.run import Mode
from gate.github.event import Event, PullRequest
from gate.github.inputs import Inputs, Live

_PERIODIC = ("schedule", "workflow_dispatch")
# Other events can run a fork's code while they look like the base branch.
BASELINE_EVENTS = ("push", *_PERIODIC)
RELEASE_EVENTS = (*BASELINE_EVENTS, "release")


@dataclass(frozen=True)
class Route:
    mode: Mode
    weekly: bool = False
    stores_baseline: bool = False
    stores_candidate: bool = False
    keeps_issue: bool = False
    comments_on: int | None = None  # A pull request's number.


@dataclass(frozen=True)
class Idle:
    """The event asks for nothing."""

    reason: str


@dataclass(frozen=True)
class Reviewed:
    """The pull request's own run may have to be repeated."""

    pull: PullRequest


def route(event: Event, inputs: Inputs) -> Route | Idle | Reviewed | Live:
    if isinstance(inputs.mode, Live):
        if inputs.shard:
            raise UsageError(f"`mode: {inputs.mode}` runs in one job. Remove the input `shard`.")
        if event.payload.pull_request or event.payload.merge_group:
            raise UsageError(
                f"`mode: {inputs.mode}` would use this change's addresses and secrets before they are approved. "
                "Run it on schedule or workflow_dispatch."
            )
        return inputs.mode
    pull = event.payload.pull_request
    if pull and event.name == "pull_request_review" and inputs.mode is None:
        return Reviewed(pull)
    if pull or event.payload.merge_group:
        if inputs.mode is Mode.BASELINE:
            raise UsageError(f"`mode: baseline` blocks nothing, so it cannot judge a {event.name} event. Remove it.")
        return Route(inputs.mode or Mode.PR, comments_on=pull.number if pull and inputs.comment else None)
    if event.name == "push" and event.payload.deleted:
        return Idle(f"{event.ref} was deleted")
    if inputs.mode is None and event.name not in BASELINE_EVENTS:
        raise UsageError(
            f"The gate has no job for this {event.name} event. Run it on pull_request, pull_request_review, "
            "merge_group, push, schedule or workflow_dispatch, or set the input `mode`."
        )
    on_base = _is_base(event, inputs)
    if inputs.mode is None and event.name == "push" and not on_base:
        return Idle(f"{event.ref} is neither the default branch nor a branch in the input `base-branches`")
    mode = inputs.mode or (Mode.BASELINE if event.name == "push" else Mode.FULL)
    if mode is Mode.RELEASE:
        is_kept = event.name in RELEASE_EVENTS and (on_base or event.ref.startswith("refs/tags/"))
        return Route(mode, stores_candidate=is_kept)
    weekly = mode is Mode.FULL and event.name in _PERIODIC
    return Route(
        mode,
        weekly=weekly,
        stores_baseline=on_base and mode is not Mode.PR,
        keeps_issue=weekly and inputs.tracking_issue and event.branch == event.default_branch,
    )


def is_base_branch(event: Event, inputs: Inputs, branch: str) -> bool:
    return branch == event.default_branch or any(fnmatchcase(branch, pattern) for pattern in inputs.base_branches)


def _is_base(event: Event, inputs: Inputs) -> bool:
    return event.branch is not None and (inputs.mode is Mode.BASELINE or is_base_branch(event, inputs, event.branch))
