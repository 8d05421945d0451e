"""Forward."""
# ruff: noqa
from gate.spec.readers.yaml_writer import append_item as append_item
