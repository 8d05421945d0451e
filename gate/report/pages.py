"""Forward."""
# ruff: noqa
from gate.report.html import asset as asset, render_page as render_page
