"""Forward."""
# ruff: noqa
from gate.authoring.record.files import Pool as Pool
