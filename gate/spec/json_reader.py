"""Forward."""
# ruff: noqa
from gate.spec.readers.document import read_json as read_json
