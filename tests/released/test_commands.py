"""Every released command keeps its arguments and flags."""

import pytest

from tests.released.surfaces import commands, lost, newly_required, released

RELEASED = released("commands.json")


@pytest.fixture(scope="module")
def today():
    return commands()


@pytest.mark.parametrize("command", RELEASED)
def test_a_command_takes_what_it_took(command, today):
    assert command in today
    assert lost(RELEASED[command], today[command]) == []
    assert newly_required(RELEASED[command], today[command]) == []
