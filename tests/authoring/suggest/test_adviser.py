from types import SimpleNamespace

import pytest

from gate.authoring.suggest.adviser import Adviser, NoProposal
from gate.model.meter import Meter
from gate.model.models import Models
from gate.model.settings import Budget, Limits, Model
from tests.fakes.model import FakeModel


def test_the_advisers_calls_share_one_budget():
    question = SimpleNamespace(instructions="Advise.", parts=list, message=lambda _: "What now?", read=str)
    with FakeModel(lambda _: "An edit") as model:
        adviser = Adviser(Models(model.env, meter=Meter(Budget(calls=1))), Model(name="wise"), Limits(), str)
        assert adviser.propose(question) == "An edit"
        with pytest.raises(NoProposal, match="budget of 1 model call ran out"):
            adviser.propose(question)
    assert len(model.requests) == 1
