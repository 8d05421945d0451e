"""One trial's model calls: screened by the agent's guard, if it has one, and counted for the trace."""

import asyncio
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from gate.checks.base import CannotJudge, Check, first_breach
from gate.core.errors import UsageError
from gate.core.json_values import Json, as_text
from gate.core.trace import Request, Step, StepKind, Trace
from gate.core.usage import Usage
from gate.model.caching import SharedOpening
from gate.model.client import ModelClient
from gate.model.faults import FaultKind, ModelError
from gate.model.formats.base import Format
from gate.model.formats.reply import CallReader, Reply
from gate.model.settings import Limits
from gate.spec.project import Agent, Case

if TYPE_CHECKING:
    from gate.guard.library import CallRules, Screening
    from gate.guard.shield import Shield


class ModelCalls:
    """`steps` is the trial's own list, by whose length each call is placed in the trace."""

    def __init__(self, agent: Agent, case: Case, env: Mapping[str, str], steps: Sequence[Step]) -> None:
        self.deadline = time.monotonic() + agent.limits.seconds
        self._agent = agent
        self._case = case
        self._env = env
        self._steps = steps
        self._usage = Usage()
        self._requests: list[Request] = []
        self._blocked: dict[str, None] = {}  # A sentence for each thing that the guard blocked.
        self._may_be_wrong = False  # Whether any of that was more than a call which the agent's own checks forbid.

    async def ask(
        self, client: ModelClient, api: Format, request: Json, limits: Limits, calls: CallReader
    ) -> tuple[Json, Reply]:
        """The reply as it came, and as it reads. The guard screens both ways, as `gate guard` would in production."""
        if any(map(self._has_broken, self._case.ends_on)):
            raise ModelError(FaultKind.NEEDLESS, "")
        allowed, screening = request, 0.0
        if shield := self._shield:
            started = time.monotonic()
            screened = await asyncio.to_thread(shield.request, api, request, self._hear)
            screening = time.monotonic() - started
            if screened is None:  # No model is asked, so there is no call to count.
                self._usage += Usage(seconds=screening)
                body = shield.refusal(api, request, [])
                return body, api.read(body, calls)
            allowed = screened
        opening = SharedOpening.of(api, allowed, self._case.plant.prompt)
        body, seconds = await client.ask(api.route(allowed), allowed, limits, self.deadline, opening)
        if shield:
            started = time.monotonic()
            # Calls that are only reported on go as they would with no guard, and the case's checks judge them.
            screens = (shield.allows, shield.allows_calls) if shield.guard.blocks_calls else (shield.allows,)
            if not await asyncio.to_thread(lambda: all(each(api, allowed, [body], self._hear) for each in screens)):
                body = shield.refusal(api, request, [body])
            screening += time.monotonic() - started
        reply = api.read(body, calls)
        usage = api.usage(body).of_request(as_text(request.get("model")), client.model.base_url, seconds + screening)
        self._usage += usage
        self._requests.append(Request(usage=usage, ended=time.time(), step=len(self._steps)))
        return body, reply

    def added_to(self, trace: Trace) -> Trace:
        # A trial that the guard answered by itself was free, which is not the same as having no known cost.
        usage = self._usage.model_copy(update={"cost": 0.0}) if self._blocked and not self._requests else self._usage
        noted = {"usage": usage, "requests": tuple(self._requests), "blocked": tuple(self._blocked)}
        return trace.model_copy(update=noted | {"blocked_by_rule": bool(self._blocked) and not self._may_be_wrong})

    def _has_broken(self, ban: Check) -> bool:
        if all(step.kind is not StepKind.CALL or step.tool not in ban.tools() for step in self._steps):
            return False
        with suppress(CannotJudge):
            return first_breach(ban, Trace(steps=tuple(self._steps), history=self._case.history)) is not None
        return False

    @cached_property
    def _shield(self) -> "Shield | None":
        if not self._agent.guard:
            return None
        from gate.guard.shield import Shield, guard_from

        try:
            return Shield(guard_from(self._agent.guard, self._env), self._rules_for)
        except UsageError as error:
            raise ModelError(FaultKind.SETTINGS, str(error)) from None

    def _rules_for(self, trace: Trace) -> "CallRules":
        from gate.guard.library import CallRules

        # As in production, a delegate is known by its prompt, and its own checks hold for its calls.
        speakers = [it for it in self._agent.team[1:] if it.prompt.strip() == trace.system.strip()]
        checks = (*self._agent.team_always, *(check for each in speakers for check in each.always))
        return CallRules(checks, self._agent.team_side_effects)

    def _hear(self, place: str, screening: "Screening") -> None:
        from gate.guard.library import FORBIDDEN, UNSCREENED

        for finding in screening.findings:
            if finding.type == UNSCREENED:  # An attack that an outage blocks has not been resisted.
                raise ModelError(FaultKind.OUTAGE, f"The guard could not screen the {place}, as {finding.reason}.")
        if screening.blocked:
            self._may_be_wrong |= all(finding.type != FORBIDDEN for finding in screening.findings)
            self._blocked[f"The guard blocked the {place}: {screening.findings[0].reason}."] = None
