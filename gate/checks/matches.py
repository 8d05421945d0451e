"""Forward."""
# ruff: noqa
from gate.checks.answer import Matches as Matches
from gate.checks.engines.patterns import check_pattern as check_pattern, is_found as is_found
