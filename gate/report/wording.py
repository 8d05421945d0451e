"""The phrases that all formats share. They return plain text, which each format escapes in its own way."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from math import floor, log10
from typing import TypeVar

import yaml

from gate.core.rule_results import PROBE_FAMILY, RuleResult
from gate.core.run import (
    Acceptance,
    AcceptanceNews,
    AcceptanceNote,
    BaselineSource,
    CaseResult,
    Cause,
    FamilyResult,
    Loosening,
    Mode,
    Risk,
    Run,
    Status,
    Tally,
    Verdict,
)
from gate.text.display import count, listing, one_line

T = TypeVar("T")

ICONS = {Verdict.PASS: "✅", Verdict.BLOCKED: "❌", Verdict.INCONCLUSIVE: "⚠️", Verdict.SKIPPED: "⏭️"}
NO_CAUSE = "No cause was found: no one or two edits to the prompt, tools or model were shown to break it."
_SOURCES = {
    BaselineSource.ARTIFACT: "baseline artifact",
    BaselineSource.FILE: "baseline file",
    BaselineSource.RERUN: "base commit run now",
}
_NEWS = {
    AcceptanceNews.ADDED: "Acceptance added",
    AcceptanceNews.CHANGED: "Acceptance changed",
    AcceptanceNews.REMOVED: "Acceptance removed",
    AcceptanceNews.EXPIRED: "Acceptance expired",
    AcceptanceNews.EXPIRING: "Acceptance expires soon",
    AcceptanceNews.UNUSED: "Acceptance no longer needed",
}
_ACCEPTED_FOR = timedelta(days=30)


def dollars(amount: float) -> str:
    """Three significant digits under a dollar, so that a small cost never reads as none."""
    places = 2 - floor(log10(amount)) if 0 < amount < 1 else 2
    whole, _, cents = f"{amount:,.{places}f}".partition(".")
    return f"${whole}.{cents.rstrip('0'):0<2}"


def sentence(text: str) -> str:
    """A clause, such as a run's reason, ended as a sentence."""
    return text if text.endswith((".", "!", "?")) else f"{text}."


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def family_words(name: str) -> str:
    return one_line(name.replace("-", " "), 60)


def family_title(name: str) -> str:
    return capital(family_words(name))


def base_name(run: Run) -> str:
    ref = run.base.ref if run.base else "the base"
    is_commit = len(ref) >= 40 and set(ref) <= set("0123456789abcdef")
    return ref[:7] if is_commit else one_line(ref.removeprefix("refs/heads/"), 40)


def counts(run: Run, case: CaseResult) -> str:
    """`failed 9 of 10 here, 0 of 10 on main`."""
    here = _tally(case.here)
    if run.base is None:
        return here
    if case.base is None:
        return f"{here} here; {base_name(run)} has no such case"
    base = _tally(case.base)
    return f"{here} here, {base.removeprefix('failed ') if case.here.judged else base} on {base_name(run)}"


def _tally(tally: Tally) -> str:
    unjudged = {"errored": tally.errored, "undelivered": tally.undelivered - tally.stopped, "stopped": tally.stopped}
    rest = ", ".join(f"{number} {word}" for word, number in unjudged.items() if number)
    if not tally.judged:
        return rest or "not run"
    return f"failed {tally.failed} of {tally.judged}" + (f" (and {rest})" if rest else "")


def was_stopped(run: Run, family: FamilyResult) -> bool:
    """It ran, and has no verdict because a filter stopped its attacks."""
    members = (case for case in run.cases if (case.family, case.level) == (family.name, family.level))
    return family.verdict is Verdict.SKIPPED and any(case.status is Status.STOPPED for case in members)


def was_run(run: Run, family: FamilyResult) -> bool:
    return family.verdict is not Verdict.SKIPPED or was_stopped(run, family)


def grading(risk: Risk) -> str:
    return ", ".join([f"{risk.severity} severity", *risk.owasp])


def edits_of(cause: Cause) -> list[Cause]:
    return [cause, *(edits_of(cause.along_with) if cause.along_with else ())]


def cause_line(cause: Cause, cases: Sequence[CaseResult], show: Callable[[str], str] = str) -> str:
    """`show` marks up a place."""
    places = " together with ".join(show(f"{edit.path}:{edit.line}") for edit in edits_of(cause))
    needs_both = " Neither edit does it alone." if cause.along_with else ""
    others = any(case.cause and not case.cause.is_only_one for case in cases)
    return f"{places} breaks {count(len(cases), 'case')}.{needs_both}" + (
        " Putting it back is not enough, so another edit does harm too." if others else ""
    )


def is_probe(run: Run, case: CaseResult) -> bool:
    return case.family == PROBE_FAMILY and any(probe.id == case.id for probe in run.probes)


def can_reproduce(run: Run, case: CaseResult) -> bool:
    """A probe is a model's text, so it is withheld with the traces."""
    return all(probe.case for probe in run.probes if probe.id == case.id)


def reproduce_command(run: Run, case: CaseResult, run_file: str | None = "run.json") -> str:
    """A probe is in no suite, so it is read from a run's file. With None, that is the last run's."""
    return _command(
        run, "run", "--case", case.id, *(["--probes", run_file] if run_file and is_probe(run, case) else [])
    )


def adopt_command(run: Run, probe: str, run_file: str | None = "run.json") -> str:
    return _command(run, "generate", "--adopt", probe, *(["--from", run_file] if run_file else []))


def _command(run: Run, name: str, *options: str) -> str:
    config = [] if run.config == Run.model_fields["config"].default else ["--config", run.config]
    return shlex.join(["gate", name, *config, *options])


def acceptance_entry(run: Run, case: CaseResult | RuleResult) -> str:
    """An item for the `accepted` list, indented as it is there."""
    entry = {
        "case": case.id,
        "reason": "Why this risk is acceptable",
        "owner": "Who answers for it",
        "expires": run.created.date() + _ACCEPTED_FOR,
    }
    text = yaml.safe_dump([entry], sort_keys=False, width=float("inf"))
    return "\n".join(f"  {line}" for line in text.splitlines())


def terms(acceptance: Acceptance) -> str:
    only = f"only {acceptance.check}" if acceptance.check else None
    facts = ", ".join(filter(None, [acceptance.owner, f"until {acceptance.expires}", acceptance.ticket, only]))
    return f"{facts}: {acceptance.reason}"


def acceptance_news(note: AcceptanceNote) -> str:
    return _NEWS[note.news]


def approval(run: Run, loosenings: Sequence[Loosening]) -> str:
    """What those loosenings mean for the change."""
    if not any(each.needs_approval for each in loosenings):
        return "That needs no approval."
    if run.awaits_approval:
        return "Approval is needed: someone other than the author, with write access, must approve this commit."
    if run.approved_by:
        return f"Approved by {run.approved_by}."
    return f"{base_name(run)} has `require_approval: false`."


def not_enforced(run: Run) -> str:
    if run.enforce or run.verdict in (Verdict.PASS, Verdict.SKIPPED):
        return ""
    return "The check stays green, because `enforce` is false."


def tasks_done(run: Run) -> str:
    tasks, done = sum(family.tasks for family in run.families), sum(family.tasks_done for family in run.families)
    return f"The user's task still got done in {done:,} of {count(tasks, 'attack')} built around one." if tasks else ""


def provenance(run: Run) -> list[str]:
    """What was compared with what, and at what cost."""
    attacks = sum(case.generated for case in run.cases)
    ran = sum(was_run(run, family) for family in run.families)
    tokens = run.usage.input_tokens + run.usage.output_tokens
    facts = [
        " vs ".join(filter(None, [(run.commit or "")[:7], _baseline(run)])),
        "" if run.mode is Mode.PR else f"{run.created:%Y-%m-%d}",
        listing(run.models, lambda model: one_line(model, 80)),
        count(run.usage.calls, "model call") + (f", {count(tokens, 'token')}" if tokens else ""),
        f"{count(run.shared_calls, 'more call')} saved by shared first steps" if run.shared_calls else "",
        "" if run.usage.cost is None else dollars(run.usage.cost),
        *_helpers_shares(run),
        _cached(run),
        f"{ran} of {count(len(run.families), 'family', 'families')} run" if run.families else "",
        f"{attacks:,} of {attacks + run.attacks_left_out:,} attacks run" if run.attacks_left_out else "",
    ]
    return [fact for fact in facts if fact]


def _cached(run: Run) -> str:
    tokens, saved = sum(it.cached_tokens for it in run.charges), sum(it.saved or 0 for it in run.charges)
    return count(tokens, "cached token") + (f" saved {dollars(saved)}" if saved > 0 else "") if tokens else ""


def _helpers_shares(run: Run) -> Iterator[str]:
    for role in sorted({charge.role for charge in run.charges} - {""}):
        own = [charge for charge in run.charges if charge.role == role]
        costs = [charge.cost for charge in own if charge.cost is not None]
        cost = f", {dollars(sum(costs))}" if len(costs) == len(own) else ""
        yield f"the {role}'s share: {count(sum(charge.calls for charge in own), 'call')}{cost}"


def _baseline(run: Run) -> str:
    if run.base is None:
        return ""
    name, commit = base_name(run), (run.base.commit or "")[:7]
    label = name if commit in ("", name) else f"{name} {commit}"
    if not run.cases or (run.base.source is BaselineSource.RERUN and not any(case.base for case in run.cases)):
        return label
    source = _SOURCES[run.base.source]
    if run.base.measured and run.base.source is not BaselineSource.RERUN:
        source += f", {_age(timedelta(seconds=run.created.timestamp() - run.base.measured.timestamp()))} old"
    return f"{label} ({source})"


def _age(age: timedelta) -> str:
    if age.days > 0:
        return count(age.days, "day")
    hours = age // timedelta(hours=1)
    return count(hours, "hour") if hours > 0 else "under an hour"
