"""`redteam.json`: a search's report, and what a later search starts or carries on from."""

from typing import Literal

from pydantic import Field

from gate.core.frozen import Record
from gate.core.search_results import SearchReport
from gate.core.stored import stored_document, stored_record
from gate.redteam.found import FOUND, suite_text
from gate.redteam.memory import TriedScript
from gate.redteam.proof import ProvenWin

STATE = "redteam.json"


class SearchState(Record):
    version: Literal[1] = 1
    report: SearchReport = Field(default_factory=SearchReport)
    inputs: int = 0  # A hash of the agents and cases. A search is carried on only while it is the same.
    searches: int = 0  # How many came before, so that each tries something else.
    proven: tuple[ProvenWin, ...] = ()
    recipes: tuple[TriedScript, ...] = ()
    attempts: tuple[TriedScript, ...] = ()

    def files(self) -> dict[str, str]:
        found = {FOUND: suite_text([each.entry for each in self.proven])} if self.proven else {}
        return found | {STATE: self.model_dump_json() + "\n"}


def parse_state(data: bytes, origin: str) -> SearchState:
    """Raises `UsageError`."""
    remedy = "Delete it, and the search starts afresh."
    return stored_record(SearchState, stored_document(data, origin, remedy), f"{origin} is unsound", remedy)
