"""Forward."""
# ruff: noqa
from gate.spec.suites import Fixture as Fixture
from gate.spec.suites import Fixtures as Fixtures
from gate.spec.suites import Origin as Origin
