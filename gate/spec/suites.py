"""Forward."""
# ruff: noqa
from gate.spec.suite_format import CaseEntry as CaseEntry
from gate.spec.suite_format import Fixture as Fixture
from gate.spec.suite_format import FixtureFile as FixtureFile
from gate.spec.suite_format import Fixtures as Fixtures
from gate.spec.suite_format import Origin as Origin
from gate.spec.suite_format import SuiteFile as SuiteFile
from gate.spec.suite_format import ToolCaseEntry as ToolCaseEntry
from gate.spec.loader.cases import Suites as Suites
