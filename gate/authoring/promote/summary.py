"""Forward."""
# ruff: noqa
from gate.authoring.promote.promotion import Promotion as Promotion
