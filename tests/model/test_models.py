import asyncio

import pytest

from gate.model.faults import ModelError
from gate.model.meter import Meter
from gate.model.models import Models
from gate.model.settings import Budget, Limits, Model
from tests.fakes.model import FakeModel


@pytest.mark.parametrize("api", ["chat", "responses"])
def test_a_roles_calls_are_counted_and_held_to_the_budget(api):
    meter = Meter(Budget(calls=1))

    async def main():
        async with Models(model.env, meter=meter) as models:
            role = models.role("judge", Model(name="wise", api=api), Limits())
            assert await role.ask("Be fair.", "Is it right?") == "Yes"
            with pytest.raises(ModelError, match="budget of 1 model call ran out"):
                await role.ask("Be fair.", "And this?")
            return role.usage

    with FakeModel(lambda _: "Yes") as model:
        usage = asyncio.run(main())
    assert (usage.calls, usage.input_tokens) == (meter.usage.calls, meter.usage.input_tokens) == (1, 10)
    assert [request.user for request in model.requests] == ["Is it right?"]
