import pytest

from tests.checks.grounding.failures.samples import (
    COMPARISON,
    PLANT,
    types,
)


@pytest.mark.parametrize("answer", ["It covers the 31 days of October.", "Te propongo una reunión de 30 minutos."])
def test_a_stretch_of_the_calendar_needs_no_source(answer):
    assert types(answer, PLANT, question=COMPARISON) == []
