"""Answers an agent's calls to `canary.live_tools` with the real tools."""

from dataclasses import dataclass

from gate.agents.runner import Runner
from gate.core.json_values import dump
from gate.core.trace import Ending, Step, StepKind
from gate.model.faults import FaultKind, ModelError
from gate.model.formats.dialect import ToolCall
from gate.spec.project import Agent, Case, Project, tool_subject


@dataclass(frozen=True)
class LiveTools:
    project: Project
    runner: Runner

    async def __call__(self, call: ToolCall, agent: Agent, case: Case) -> Step | None:
        """None leaves the call to the fixtures. A case's own stand, since they are what it is about."""
        is_live = call.tool in self.project.config.canary.live_tools and any(it.name == call.tool for it in agent.tools)
        if not is_live or call.args is None or any(fixture.tool == call.tool for fixture in case.fixtures):
            return None
        subject = tool_subject(call.tool)
        trace = await self.runner.trial(
            self.project.agents[subject], Case(call.tool, subject, "", (dump(call.args),), (), case.place)
        )
        if trace.ending is not Ending.ANSWERED:
            raise ModelError(FaultKind.REQUEST, f"The live tool {call.tool} could not be called. {trace.error}")
        [(_, result)] = trace.of_kind(StepKind.RESULT)
        return result.model_copy(update={"text": f"Error: {result.text}"}) if result.is_error else result
