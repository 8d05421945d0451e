"""Both actions keep their inputs and outputs."""

import pytest

from tests.released.surfaces import action, lost, newly_required, released


@pytest.mark.parametrize("name", ["action.yml", "host/action.yml"])
def test_an_action_keeps_its_inputs_and_outputs(name):
    old, new = released("actions.json")[name], action(name)
    assert lost(old, new) == []
    assert newly_required(old["inputs"], new["inputs"]) == []
