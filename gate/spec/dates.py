"""Forward."""
# ruff: noqa
from gate.spec.readers.dates import read_date as read_date
