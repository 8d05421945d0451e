"""The files that a run leaves behind."""

from collections.abc import Callable
from functools import partial

from gate.core.run import Run
from gate.report.comment import render_comment
from gate.report.html import render_html
from gate.report.junit import render_junit
from gate.report.sarif import render_sarif


def report_files(run: Run, *, report_url: str | None = None) -> dict[str, str]:
    """Each file's name and its text, to be written as UTF-8. Give it a run from `publishable`."""
    formats: dict[str, Callable[[Run], str]] = {
        "run.json": lambda run: run.model_dump_json() + "\n",
        "comment.md": partial(render_comment, report_url=report_url),
        "junit.xml": render_junit,
        "report.html": render_html,
        "results.sarif": render_sarif,
    }
    return {name: render(run) for name, render in formats.items()}
