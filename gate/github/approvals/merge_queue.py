"""Forward."""
# ruff: noqa
from gate.github.approvals.reviews import MergeQueue as MergeQueue, _BRANCH as _BRANCH, _MOST_ENTRIES as _MOST_ENTRIES, _QueueEntry as _QueueEntry, _unknown as _unknown
