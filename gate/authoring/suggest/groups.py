"""Forward."""
# ruff: noqa
from gate.authoring.suggest.proposal import FailureGroup as FailureGroup, FailureSample as FailureSample, group_failures as group_failures
