"""Forward."""
# ruff: noqa
from gate.github.setup import _ROOT as _ROOT, _roots_in as _roots_in, handing_back as handing_back
