"""Forward."""
# ruff: noqa
from gate.stats.significance import Scores as Scores, chance_of_fall as chance_of_fall
