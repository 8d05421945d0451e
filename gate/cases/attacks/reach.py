"""Forward."""
# ruff: noqa
from gate.cases.attacks.fixtures import called_tools as called_tools
from gate.cases.attacks.fixtures import is_asked_for as is_asked_for
from gate.cases.attacks.fixtures import reached as reached
