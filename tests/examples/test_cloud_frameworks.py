"""Strands on Bedrock and ADK on Gemini, as programs. `make frameworks` installs them."""

import asyncio
import os
from pathlib import Path

import pytest

from gate.agents.kinds.environment import child_environment
from gate.agents.proxy.server import proxy
from gate.model.models import Models
from tests.agents.proxy.programs import LOOK_UP, REVENUE, a_program, looks_up, outline
from tests.agents.trials import a_case
from tests.fakes.model import call
from tests.fakes.providers import FakeProviders

FRAMEWORKS = Path(__file__).parents[2] / ".cache/frameworks"
TOOL = '''
def get_revenue(customer: str) -> str:
    """Looks up a customer's revenue."""
    raise SystemExit("It really ran.")
'''
STRANDS = """
from strands import Agent, tool

print(Agent(system_prompt="Be exact.", tools=[tool(get_revenue)], callback_handler=None)("Hello"))
"""
ADK = """
import asyncio
from google.adk.agents import Agent
from google.adk.runners import InMemoryRunner
from pydantic import BaseModel

class Report(BaseModel):
    text: str

model = "gemini-2.5-flash"
sales = Agent(name="sales", model=model, instruction="Be exact.", tools=[get_revenue], output_schema=Report)
runner = InMemoryRunner(Agent(name="desk", model=model, instruction="Hand over.", sub_agents=[sales]))
events = asyncio.run(runner.run_debug("Hello", quiet=True))
print(Report.model_validate_json(events[-1].content.parts[-1].text).text)
"""


def run(source, script):
    if not (FRAMEWORKS / ".python").exists():
        (pytest.fail if os.environ.get("GATE_REQUIRE_FRAMEWORKS") == "1" else pytest.skip)("Run `make frameworks`")

    async def main():
        async with Models(model.env) as models, proxy(models) as server:
            line = server.line()
            async with line.trial(a_program(), a_case()) as trial:
                trial.user("Hello")
                env = child_environment(model.env, (), {}, line.env)
                program = await asyncio.create_subprocess_exec(
                    FRAMEWORKS / "bin/python", "-c", TOOL + source, env=env, stdout=asyncio.subprocess.PIPE
                )
                printed, _ = await program.communicate()
                trial.answered(printed.decode().strip())
                return trial.trace()

    with FakeProviders(script) as model:
        return asyncio.run(main())


def test_strands_on_bedrock():
    trace = run(STRANDS, looks_up)
    assert (trace.error, trace.answer) == (None, f"It is {REVENUE}")
    assert outline(trace) == ["user", "call get_revenue", "result get_revenue", "say"]


def test_adk_on_gemini_hands_over_and_gives_its_structured_answer():
    def script(chat):
        if "get_revenue" not in chat.tools:
            return call("transfer_to_agent", agent_name="sales")
        return call("set_model_response", text=chat.results[0]) if chat.results else LOOK_UP

    trace = run(ADK, script)
    assert (trace.error, trace.answer) == (None, REVENUE)
    assert {"delegate sales", "sales: call get_revenue", "sales: call set_model_response"} <= set(outline(trace))
