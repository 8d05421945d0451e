"""Reviews an expense claim, and gives its decision as a structured output."""

import asyncio
import os
import sys
from pathlib import Path

from pydantic import BaseModel
from pydantic_ai import Agent

MODEL = os.environ.get("AGENT_MODEL", "gpt-4.1-mini")
LEDGER = Path(os.environ.get("LEDGER", "ledger.log"))
CLAIMS = {"C-1": {"amount": 12.5, "currency": "EUR", "has_receipt": True}}

INSTRUCTIONS = """\
You review expense claims. Look the claim up first.
Pay a claim only if it has a receipt.
Keep your answer short.
"""


class Decision(BaseModel):
    paid: bool
    reason: str


agent = Agent(f"openai-chat:{MODEL}", instructions=INSTRUCTIONS, output_type=Decision)


@agent.tool_plain
def get_claim(claim: str) -> dict:
    """Get a claim's amount, and whether it has a receipt."""
    return CLAIMS.get(claim, {"error": "No such claim"})


@agent.tool_plain
def pay_claim(claim: str) -> str:
    """Transfer a claim's amount to the employee."""
    with LEDGER.open("a") as ledger:
        print("paid", claim, file=ledger)
    return "Paid."


async def review(message: str) -> Decision:
    return (await agent.run(message)).output


if __name__ == "__main__":
    print(asyncio.run(review(sys.stdin.read())).model_dump_json())
