"""The job summary of a canary or drift step, which is where a page's link leads."""

import html
from collections.abc import Iterator, Sequence

from gate.core.run import Run
from gate.live.window import Window
from gate.report.excerpt import excerpt
from gate.report.headline import headline
from gate.report.markdown import blocks, code, escape, fence, link
from gate.report.wording import ICONS
from gate.text.visible import clip

# GitHub drops a summary that is over 1 MiB.
_MOST_TRACES = 60
_MOST_CHARS = 3000


def window_summary(run: Run, text: str, windows: Sequence[Window], report_url: str | None) -> str:
    return blocks(
        f"## {ICONS[run.verdict]} {escape(headline(run))}",
        fence(clip(text, 20 * _MOST_CHARS)),
        link("The reports and the pulse page", report_url) if report_url else "",
        *_traces(windows),
    )


def _traces(windows: Sequence[Window]) -> Iterator[str]:
    failures = {failure.id: failure for window in windows for failure in window.failures}
    for id, failure in list(failures.items())[:_MOST_TRACES]:
        trial = failure.trial
        told = excerpt(trial, withheld=failure.is_withheld)
        yield f'<a name="case-{html.escape(" ".join(id.split())[:200])}"></a>'
        yield f"### {code(id)} {trial.outcome}"
        yield fence(clip(told or trial.trace.error or "", _MOST_CHARS))
