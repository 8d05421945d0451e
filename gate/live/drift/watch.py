"""Reads live traffic into the history. Both doors come in here, and then write the files and deliver the pages."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from gate.core.errors import UsageError
from gate.core.frozen import digest
from gate.core.snapshot import Snapshot
from gate.core.usage import PriceList
from gate.live.drift.conversation import BadLine, Conversation
from gate.live.drift.page import render_window
from gate.live.drift.reader import read_conversations
from gate.live.drift.result import DriftResult
from gate.live.drift.scoring import Scored, rank, score, unjudged
from gate.live.drift.split import Split
from gate.live.drift.tally import DriftCounts
from gate.live.history.store import History
from gate.live.window import Window
from gate.model.formats.transcript import BadTranscript
from gate.model.pricing import Pricer, price_list
from gate.model.settings import Limits
from gate.pipeline.line_judge import LineJudge
from gate.pipeline.score import AskJudge
from gate.privacy.traces import private_text, private_trial, told_to
from gate.report.scorecard import scorecard_files
from gate.report.wording import count
from gate.spec.config import Config
from gate.spec.drift import Drift
from gate.spec.load import load_project
from gate.spec.secrets import Redaction
from gate.text.visible import one_line


@dataclass(frozen=True)
class Watch:
    """What a door asks for."""

    paths: Sequence[Path]
    now: datetime
    env: Mapping[str, str] = field(default_factory=dict)
    settings: Drift = field(default_factory=Drift)
    config: Config | None = None  # For its judge, prices and redaction.
    config_path: str = "gate.yml"  # What the history knows it by.
    # Where a window's report will be, given the window's id and the file's name in `Result.files`.
    report_url: Callable[[str, str], str | None] = lambda window, file: None
    bad_line: Callable[[str], None] = lambda problem: None  # Told of each as it is met, redacted.
    snapshot: Snapshot | None = None  # That holds the configuration, for its agents' prompts and tools.


def watch(job: Watch, history: History | None) -> DriftResult:
    """Records each window that has ended, unless `history` is None. Raises `UsageError`."""
    redaction = Redaction.of(job.env, [job.config] if job.config else [])
    split = Split(Pricer(price_list(job.config.prices, {}) if job.config else PriceList(), job.now.date()))
    result = DriftResult(sample=job.settings.sample, enforce=job.config.enforce if job.config else True)
    with closing(DriftCounts(job.settings, job.config_path, redaction, _public(job))) as tally:
        for conversation, scored in _scored(job, tally, redaction, result):
            tally.add(conversation, scored)
            if conversation.variant is not None:
                split.add(redaction.redactor.redact(conversation.variant), conversation, scored)
        result.notes += _notes(job, tally, result)
        result.notes += redaction.redactor.complaints
        _record(job, tally, history, result)
    if comparison := split.compare(job.settings.control, job.settings.min_samples):
        card = comparison.card and redaction.redactor.record(comparison.card)
        result.comparison = replace(comparison, card=card)
        result.files |= scorecard_files(card) if card else {}
    return result


def _public(job: Watch) -> str:
    """Not the prompt in the log, which may name its user. A mistake in a suite must not stop the watch."""
    try:
        return told_to(load_project(job.snapshot, job.config_path).agents.values()) if job.snapshot else ""
    except UsageError:
        return ""


def _scored(
    job: Watch, tally: DriftCounts, redaction: Redaction, result: DriftResult
) -> Iterator[tuple[Conversation, Scored]]:
    def keep(id: str) -> bool:
        result.counts["read"] += 1
        return rank(id) < job.settings.sample

    def report(line: BadLine) -> None:
        problem = one_line(private_text(redaction.redactor.redact(str(line))), 600)
        redaction.redactor.hidden.clear()
        result.counts.update({"bad": 1, "bad sampled": int(line.was_kept)})
        result.first_bad = result.first_bad or problem
        job.bad_line(problem)

    model, limits = (job.config.judging_model, job.config.limits) if job.config else (None, Limits())
    with LineJudge(job.env, model, limits) as judge:
        for item in read_conversations(job.paths, keep):
            if isinstance(item, BadLine):
                report(item)
            elif not tally.is_new(item):
                result.counts["repeated"] += 1
            elif isinstance(scored := _score(item, judge.finish), BadLine):
                report(scored)
            else:
                is_judged = scored.passed is not None
                result.counts.update(sampled=1, judged=int(is_judged), unchecked=int(scored.is_unchecked))
                if not (is_judged or scored.is_unchecked or result.first_cause):
                    result.first_cause = one_line(private_trial(scored.trial, redaction, "").trace.error or "")
                yield item, scored


def _score(conversation: Conversation, ask_judge: AskJudge) -> Scored | BadLine:
    try:
        return score(conversation, ask_judge)
    except BadTranscript as error:
        return BadLine(conversation.place, str(error), was_kept=True)
    except UsageError:
        raise
    except Exception as error:  # One odd conversation must not stop the watch on all the others.
        return Scored(unjudged(conversation.trace, f"a check crashed, which is a bug in the gate: {error!r}"))


def _notes(job: Watch, tally: DriftCounts, result: DriftResult) -> Iterator[str]:
    if tally.undated and tally.is_dated:
        yield f"{count(tally.undated, 'sampled conversation')} with no timestamp left out of the windows."
    elif tally.undated:
        yield "No conversation has a timestamp, so the whole input is one window, which counts once."
    if result.counts["read"] and result.counts["sampled"] < job.settings.min_samples and job.settings.sample < 1:
        yield "The sample is too small to tell. Raise it with --sample, or `drift.sample`."


def _record(job: Watch, tally: DriftCounts, history: History | None, result: DriftResult) -> None:
    windows = tally.windows(job.now)
    if result.is_unreadable:
        error = f"{count(result.counts['bad'], 'line')} could not be read. The first: {result.first_bad}"
        marked = (window.model_copy(update={"error": error}) for window in windows)
        windows = marked if result.counts["sampled"] else iter([tally.unreadable(job.now, error)])
    elif tally.is_dated and tally.undated * 2 > result.counts["sampled"]:
        error = f"{tally.undated:,} of {result.counts['sampled']:,} sampled conversations have no timestamp."
        windows = (window.model_copy(update={"error": error}) for window in windows)
    ahead, repeats, shown = 0, 0, None
    for window in windows:
        # A good window from a wrong clock would outrank every real one until that day came.
        if window.started > job.now:
            ahead += 1
            continue
        is_open = tally.is_dated and window.started + tally.length > job.now
        if history and not is_open:
            repeats += history.has(window)
            _store(job, window, history, result)
        result.windows.append(window.model_copy(update={"failures": ()}))
        result.ends_open = is_open
        shown = window if window.failures else shown
    if repeats:
        result.notes.append(f"The history already had {count(repeats, 'window')} of these, and none counts twice.")
    if ahead:
        result.notes.append(f"{count(ahead, 'window')} in the future left out. Check the clock and the time zone.")
    if result.windows and result.windows[-1].started + tally.length * (job.settings.windows + 1) < job.now:
        result.notes.append(
            f"The input is old: its last window began at {result.windows[-1].started:%Y-%m-%d %H:%M} UTC."
        )
    if shown:
        result.files["drift.html"] = render_window(shown)


def _store(job: Watch, window: Window, history: History, result: DriftResult) -> None:
    """A window that pages gets a report of its own, which no later run replaces."""
    file = f"drift-{digest(window.config, window.id, window.judged)[:12]}.html"
    window = window.model_copy(update={"report": job.report_url(window.id, file)})
    if any(not page.is_recovery for page in history.record(window, windows=job.settings.windows)):
        result.files[file] = render_window(window)
