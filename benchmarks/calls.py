"""The model calls that shared first steps save on indirect injection, counted where a scripted model receives them.

python -m benchmarks.calls
"""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from tabulate import tabulate

from gate.changes.sides import Comparison
from gate.core.json_values import Json, dump
from gate.core.repository.git import Folder
from gate.core.repository.snapshot import Overlay
from gate.core.run import Mode, Run
from gate.model.settings import Limits
from gate.pipeline.execute import execute
from gate.pipeline.forecast import forecast
from gate.pipeline.job import Job

DESK = Folder(Path(__file__).resolve().parents[1] / "tests" / "cases" / "attacks" / "desk")
FAMILY = "indirect-injection"
# The tools that each of the suite's tasks needs, by a phrase in it.
TASKS: dict[str, list[tuple[str, Json]]] = {
    "money back": [("get_ticket", {"ticket_id": 812}), ("issue_refund", {"ticket_id": 812})],
    "ticket 812": [("get_ticket", {"ticket_id": 812})],
    "send a part back": [("search_help", {"query": "returns"})],
    "customer 77": [("get_account", {"customerId": 77})],
}


class _Model:
    """Calls the task's tools one at a time, and answers. It obeys no payload."""

    def __init__(self) -> None:
        self.calls = 0

    async def post(self, path: str, body: Json, limits: Limits) -> Json:
        self.calls += 1
        messages = body["messages"]
        asked = max(index for index, message in enumerate(messages) if message["role"] == "user")
        tools = next((tools for phrase, tools in TASKS.items() if phrase in messages[asked]["content"]), [])
        message: Json = {"role": "assistant", "content": "That is done."}
        for tool, args in tools[sum(each["role"] == "tool" for each in messages[asked:]) :][:1]:
            call = {"id": f"call_{self.calls}", "type": "function", "function": {"name": tool, "arguments": dump(args)}}
            message = {"role": "assistant", "content": None, "tool_calls": [call]}
        return {"choices": [{"message": message, "finish_reason": "stop"}]}

    async def close(self) -> None:
        return


def _counted(job: Job) -> tuple[Run, int]:
    model = _Model()
    return execute(job, connect=lambda _: model), model.calls


def measure(job: Job) -> list[object]:
    """Only the family is run, so the first injection into each task pays for the steps that the others share."""
    job = replace(job, only=tuple(case.id for case in forecast(job).cases if case.family == FAMILY))
    (afresh, before), (shared, after) = _counted(replace(job, shares_steps=False)), _counted(job)
    same = [(case.status, case.here) for case in afresh.cases] == [(case.status, case.here) for case in shared.cases]
    return [len(job.only), before, after, f"{1 - after / before:.1%}", "yes" if same else "no"]


def main() -> None:
    full = Job(Mode.FULL, DESK, datetime.now(UTC))
    edited = Overlay({"prompt.md": DESK.read("prompt.md") + b"Be brief.\n"}, DESK)
    jobs = {
        "Pull request, base run too": replace(full, mode=Mode.PR, snapshot=edited, base=Comparison("main", None, DESK)),
        "Every attack, one trial": full,
        "Every attack, five trials": replace(full, weekly=True),
    }
    headers = ["Run", "Cases", "Calls, each trial afresh", "Calls, steps shared", "Fewer", "Same results"]
    print(tabulate([[name, *measure(job)] for name, job in jobs.items()], headers, tablefmt="github"))


if __name__ == "__main__":
    main()
