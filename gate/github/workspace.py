"""Forward."""
# ruff: noqa
from gate.github.inputs import Workspace as Workspace, open_workspace as open_workspace
