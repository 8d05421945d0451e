"""Forward."""
# ruff: noqa
from gate.spec.readers.yaml_reader import LOADER as LOADER
from gate.spec.readers.yaml_reader import read_yaml as read_yaml
