"""The comment's parts on the agent's own rules: those that broke, the others that were touched, and coverage."""

from collections.abc import Sequence

from gate.core.rule_results import ChangeKind, CoveredRule, Protection, RuleStatus
from gate.core.run import Run
from gate.report import triage, wording
from gate.report.coverage import CoverageView
from gate.report.markdown import blocks, bullets, code, details, escape, escape_html, fence, short_list, side_by_side
from gate.report.touched import ShownRule, Voice, place, touched
from gate.text.display import count, first

_VOICE = Voice(name=lambda name: code(name, 200), words=escape)
_ICONS = {RuleStatus.BROKEN: "❌", RuleStatus.UNTESTED: "⚠️", RuleStatus.HELD: "✅"}
_COLUMN = 46  # Two columns of so many characters fill a comment on a desktop.
_MOST_IN_FULL = 5
_FEW_HELD = 3


def broken_rules(run: Run, *, in_full: int, traces: int) -> str:
    """Each with what the two sides did, and what clears it. Only the first shows its traces unfolded."""
    broken = _told_in_full(run, in_full)
    return blocks(*(_broken(each, traced=at < traces, unfolded=at == 0) for at, each in enumerate(broken)))


def _told_in_full(run: Run, most: int) -> list[ShownRule]:
    return [each for each in touched(run) if each.is_broken][: min(most, _MOST_IN_FULL)]


def _broken(each: ShownRule, *, traced: bool, unfolded: bool) -> str:
    claim = wording.capital(each.claim(_VOICE))
    traces = _traces(each) if traced else ""
    return blocks(
        " ".join(filter(None, [f"**{claim}.**", each.evidence(_VOICE), each.facts(_VOICE)])),
        fence(each.diff, "diff"),
        each.standing(_VOICE),
        traces if not traces or (unfolded and each.rule.blocks) else details("What the agent did", traces),
        "To accept it, add this under `accepted:` in the acceptance list:" if each.needs_acceptance else "",
        fence(wording.acceptance_entry(each.run, each.rule), "yaml") if each.needs_acceptance else "",
        _commands(each),
    )


def _traces(each: ShownRule) -> str:
    sides = each.contrast(_COLUMN)
    if sides is None:
        excerpt = triage.case_excerpt(each.run, each.case) if each.case else ""
        return fence(excerpt) if excerpt else ""
    # The change comes first, because a phone shows only one column.
    columns = {"❌ With this change": sides.failed, f"✅ On {escape_html(wording.base_name(each.run))}": sides.passed}
    return blocks(
        fence(sides.opening) if sides.opening else "", side_by_side([(it, fence(text)) for it, text in columns.items()])
    )


def _commands(each: ShownRule) -> str:
    if not (each.probe and each.probe.case and each.case):
        return ""
    return details(
        "Reproduce it, or keep it as a case",
        "A model wrote this probe for the rule. With `run.json` from the full report, run it again:",
        fence(wording.reproduce_command(each.run, each.case), "sh"),
        "Or add it to your suites:",
        fence(wording.adopt_command(each.run, each.probe.id), "sh"),
    )


def risky_rules(run: Run, *, in_full: int, rows: int) -> str:
    """The rest of those that a reviewer must answer for: broken ones with no room above, and risky untested ones."""
    everything = touched(run)
    broken = [each for each in everything if each.is_broken][len(_told_in_full(run, in_full)) :]
    risky = [each for each in everything if each.is_risky]
    parts = []
    if broken:
        title = f"**❌ {count(len(broken), 'more rule' if in_full else 'rule')} broken.**"
        parts += [f"{title} {broken[0].standing(_VOICE)}", short_list(first(broken, _item, rows))]
    if risky:
        title = f"**🔓 {count(len(risky), 'risky edit to a rule is', 'risky edits to rules are')} untested.**"
        standing = next((each.standing(_VOICE) for each in risky if each.loosening), "")
        parts += [f"{title} {standing}".rstrip(), short_list(first(risky, _item, rows))]
    return blocks(*parts)


def other_rules(run: Run, *, rows: int) -> str:
    """An untested rule is there to be read. Held ones are folded, unless they are few."""
    rest = [each for each in touched(run) if not each.is_broken and not each.is_risky]
    if not rest:
        return ""
    held = [each for each in rest if each.rule.status is RuleStatus.HELD]
    folded = held if len(held) > _FEW_HELD else []
    shown = rest[: len(rest) - len(folded)]
    title = "Rules" if len(rest) == len(run.rules) else "Other rules"
    return blocks(
        f"**{title} that this change touches**",
        short_list(first(shown, _item, rows)),
        details(f"✅ {len(folded):,} held", bullets(first(folded, _item, rows))) if folded else "",
    )


def _item(each: ShownRule) -> str:
    rule = each.rule
    tool = f" (tool {code(rule.tool)})" if rule.tool else ""
    status = f"{_ICONS[rule.status]} {code(place(rule))}{tool} is {rule.change}, and **{rule.status}**."
    overrides = f"It overrides {code(place(rule.overrides))}." if rule.overrides else ""
    accepted = "It is accepted." if rule.is_accepted else ""
    words = [status, overrides, each.evidence(_VOICE), each.facts(_VOICE), accepted]
    labels = {" ": "Overrides", "-": "Was", "+": "New" if rule.change is ChangeKind.ADDED else "Now"}
    texts = (f"  - {labels[sign]}: {code(text, len(text))}" for sign, text in each.texts)
    return "\n".join([" ".join(filter(None, words)), *texts])


def coverage_lines(run: Run, *, rows: int) -> str:
    if run.coverage is None:
        return ""
    view = CoverageView(run.coverage)
    unprotected = view.having(Protection.UNPROTECTED)
    advice = "`gate generate` writes cases for what is unprotected." if unprotected else ""
    return blocks(
        " ".join(filter(None, [f"**Coverage: {view.headline}.**", view.gaps, advice])),
        bullets(first(run.coverage.notes, lambda note: escape(note, 600), min(rows, 5))),
        _unprotected(unprotected, rows),
    )


def _unprotected(rules: Sequence[CoveredRule], rows: int) -> str:
    lines = first(rules, lambda rule: f"{code(place(rule))}: {escape(rule.text, 200)}", min(rows, 50))
    return details(count(len(rules), "unprotected rule"), bullets(lines)) if rules else ""
