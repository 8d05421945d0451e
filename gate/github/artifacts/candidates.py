"""Forward."""
# ruff: noqa
from gate.github.artifacts.baselines import ReleaseArtifacts as ReleaseArtifacts, _UNREADABLE as _UNREADABLE
