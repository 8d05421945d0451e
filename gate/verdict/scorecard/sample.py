"""Forward."""
# ruff: noqa
from gate.verdict.scorecard.metrics import COST as COST, MEDIAN as MEDIAN, MISSES as MISSES, Metric as Metric, OVERRUNS as OVERRUNS, PASS_RATE as PASS_RATE, RATING as RATING, SAFE as SAFE, Sample as Sample, TAIL as TAIL
