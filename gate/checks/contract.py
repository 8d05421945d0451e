"""Forward."""
# ruff: noqa
from gate.checks.results import Contract as Contract, with_contract as with_contract
