"""Forward."""
# ruff: noqa
from gate.report.summary import headline as headline, reason_left_out as reason_left_out
