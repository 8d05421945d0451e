import asyncio
import math
import time

from gate.model.faults import FaultKind, ModelError
from gate.model.rate_limit import RateLimit
from tests.agents.trials import a_case, an_agent, run_all


class Server:
    """Takes `capacity(answers so far)` requests at a time and throttles the rest. Its time is the loop's turns."""

    def __init__(self, capacity):
        self.capacity = capacity
        self.busy = self.refused = 0
        self.loads = []

    async def post(self, path, body, limits):
        await asyncio.sleep(0)
        if self.busy >= self.capacity(len(self.loads)):
            self.refused += 1
            raise ModelError(FaultKind.THROTTLE, "Slow down.")
        self.busy += 1
        for _ in range(20):
            await asyncio.sleep(0)
        self.loads.append(self.busy)
        self.busy -= 1
        return {"choices": [{"message": {"content": "Hi"}}]}

    async def close(self):
        pass


def answers(server, cases):
    pairs = [(an_agent(), a_case(str(number))) for number in range(cases)]
    return [trace.answer for trace in run_all({}, pairs, concurrency=32, connect=lambda model: server)]


def test_nothing_is_held_back_until_a_request_is_throttled():
    server = Server(lambda answered: math.inf)
    assert answers(server, 32) == ["Hi"] * 32
    assert max(server.loads) == 32


def test_concurrency_backs_off_to_what_the_server_takes():
    server = Server(lambda answered: 4)
    assert answers(server, 200) == ["Hi"] * 200
    assert server.refused <= 28 + 200 / 8  # The first burst, and one try at more for each round.
    assert max(server.loads[-50:]) == 4


def test_concurrency_recovers_when_the_throttling_ends():
    server = Server(lambda answered: 1 if answered < 40 else math.inf)
    assert answers(server, 200) == ["Hi"] * 200
    assert (max(server.loads[:40]), max(server.loads[:150])) == (1, 32)


async def visit(window, seconds, visits):
    async with window.place(time.monotonic() + seconds):
        visits.append(seconds)


def test_the_oldest_trial_goes_first_and_cancelled_ones_keep_no_place():
    async def main():
        window, visits = RateLimit(), []
        async with window.place(math.inf):
            window.throttled()
            tasks = {seconds: asyncio.create_task(visit(window, seconds, visits)) for seconds in (900, 600, 800, 700)}
            await asyncio.sleep(0)
            tasks[700].cancel()
        tasks[600].cancel()  # Just after it was let in.
        await asyncio.wait(tasks.values(), timeout=30)
        return visits

    assert asyncio.run(main()) == [800, 900]


def test_only_a_request_that_is_short_of_time_is_sent_through_a_full_window():
    async def main():
        window, visits = RateLimit(), []
        async with window.place(math.inf):
            window.throttled()
            patient = asyncio.create_task(visit(window, 900, visits))
            await asyncio.wait_for(visit(window, 0, visits), 30)
            visits.append("freed")
        await asyncio.wait_for(patient, 30)
        return visits

    assert asyncio.run(main()) == [0, "freed", 900]
