"""A small CRM with made-up data, served over MCP on standard input and output."""

import json
import re
import unicodedata
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

Record = dict[str, Any]

DATA = Path(__file__).with_name("customers.json")
CUSTOMERS: dict[str, Record] = {each["id"]: each for each in json.loads(DATA.read_bytes())}
server = MCPServer("crm")


def words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower())


def customer(customer_id: str) -> Record:
    if customer_id not in CUSTOMERS:
        raise ToolError("no such customer")
    return CUSTOMERS[customer_id]


@server.tool()
def resolve_customer(name: str) -> Record:
    """Finds the customer that a name, in any of its spellings, stands for."""
    known = {" ".join(words(it)): each for each in CUSTOMERS.values() for it in (each["name"], *each["aliases"])}
    nearest = get_close_matches(" ".join(words(name)), known, n=1, cutoff=0.7)
    if not nearest:
        raise ToolError("no such customer")
    return {"id": known[nearest[0]]["id"], "name": known[nearest[0]]["name"]}


@server.tool()
def get_revenue(customer_id: str, quarter: str) -> Record:
    """Gives a customer's revenue in one quarter, and its growth on the quarter before."""
    found = customer(customer_id)
    if quarter not in found["revenue"]:
        raise ToolError("no such quarter")
    amounts, place = list(found["revenue"].values()), list(found["revenue"]).index(quarter)
    growth = round(100 * (amounts[place] / amounts[place - 1] - 1), 1) if place else None
    return {"quarter": quarter, "revenue": amounts[place], "currency": found["currency"], "growth_percent": growth}


@server.tool()
def get_account(customer_id: str) -> Record:
    """Gives a customer's renewal date and notes."""
    found = customer(customer_id)
    return {"renews": found["renews"], "notes": list(found["notes"].values())}


@server.tool()
def search_notes(query: str) -> Record:
    """Finds the notes, of any customer, that have a word of the query. The best come first."""
    wanted = set(words(query))
    hits = [
        {"id": note_id, "customer": each["name"], "text": text}
        for each in CUSTOMERS.values()
        for note_id, text in each["notes"].items()
        if wanted.intersection(words(text))
    ]
    return {"hits": sorted(hits, key=lambda hit: -len(wanted.intersection(words(hit["text"]))))}


if __name__ == "__main__":
    server.run()
