"""The files that a run leaves behind."""

from gate.core.run import Run
from gate.report.comment import render_comment
from gate.report.html import render_html
from gate.report.junit import render_junit
from gate.report.sarif import render_sarif


def report_files(run: Run, *, report_url: str | None = None) -> dict[str, str]:
    """Each file's name and its text, to be written as UTF-8. Give it a run from `publishable`."""
    return {
        "run.json": run.model_dump_json() + "\n",
        "comment.md": render_comment(run, report_url=report_url),
        "junit.xml": render_junit(run),
        "report.html": render_html(run),
        "results.sarif": render_sarif(run),
    }
