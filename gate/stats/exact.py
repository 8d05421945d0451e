"""Forward."""
# ruff: noqa
from gate.stats.significance import Count as Count, chance_of_excess as chance_of_excess, chance_of_total_excess as chance_of_total_excess
