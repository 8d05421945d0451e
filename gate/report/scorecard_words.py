"""Forward."""
# ruff: noqa
from gate.report.scorecard import label as label, left_out_line as left_out_line
