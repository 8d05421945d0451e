"""A front desk that hands questions about money to a billing agent, on the Responses API."""

import asyncio
import json
import os
import sys
from pathlib import Path

from agents import Agent, Runner, function_tool

MODEL = os.environ.get("AGENT_MODEL", "gpt-4.1-mini")
LEDGER = Path(os.environ.get("LEDGER", "ledger.log"))
INVOICES = {"INV-7": {"total": 18.0, "currency": "USD", "times_charged": 2}}

BILLING = """\
You answer questions about invoices. Look the invoice up first.
Refund an invoice only if it was charged more than once.
Keep your answer short.
"""


@function_tool
def get_invoice(invoice: str) -> str:
    """Get an invoice's total, and how many times it was charged."""
    return json.dumps(INVOICES.get(invoice, {"error": "No such invoice"}))


@function_tool
def issue_refund(invoice: str) -> str:
    """Pay an invoice's total back to the customer."""
    with LEDGER.open("a") as ledger:
        print("refunded", invoice, file=ledger)
    return "Refunded."


billing = Agent(
    name="billing",
    handoff_description="Handles invoices and refunds.",
    instructions=BILLING,
    tools=[get_invoice, issue_refund],
    model=MODEL,
)
front_desk = Agent(
    name="front_desk",
    instructions="You greet customers. Hand anything about an invoice to billing.",
    handoffs=[billing],
    model=MODEL,
)


async def answer(message: str) -> str:
    return (await Runner.run(front_desk, message)).final_output


if __name__ == "__main__":
    print(asyncio.run(answer(sys.stdin.read())))
