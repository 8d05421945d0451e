"""Forward."""
# ruff: noqa
from gate.authoring.promote.sources import FailedTrace as FailedTrace
from gate.authoring.promote.expectations import NoCase as NoCase
