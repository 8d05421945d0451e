"""What `gate generate` did for each rule: `generate.json`, and the same for a terminal."""

import textwrap
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Literal

from gate.core.errors import UsageError
from gate.core.frozen import Record
from gate.core.rule_results import PlacedRule, Probe
from gate.core.stored import stored_document, stored_record
from gate.core.trace import Trial
from gate.report.coverage_text import rule_line, spending
from gate.report.excerpt import excerpt
from gate.text.display import count, loggable, one_line


class Yield(StrEnum):
    ALREADY = "already-protected"
    PROTECTED = "protected"
    BROKEN = "broken"  # No probe is proven, and the agent fails one as it is.
    UNTESTABLE = "untestable"
    UNPROVEN = "unproven"
    UNFINISHED = "unfinished"  # For errors, a signal or the budget.


class BrokenProbe(Record):
    probe: Probe
    trial: Trial
    failed: int
    trials: int


class GeneratedRule(PlacedRule):
    id: str
    status: Yield
    # A hash of the cases that protect it, or else of those that were all seen not to. No redaction alters a number.
    inputs: int | None = None
    cases: tuple[str, ...] = ()
    only_reversed: bool = False
    was_tried: bool = False  # In vain, in this run or an earlier one.
    note: str | None = None
    broken: tuple[BrokenProbe, ...] = ()


class Generated(Record):
    version: Literal[1] = 1
    rules: tuple[GeneratedRule, ...] = ()
    calls: int = 0
    cost: float | None = None  # In US dollars.
    notes: tuple[str, ...] = ()
    is_finished: bool = True
    traces_withheld: bool = False


GENERATED = "generate.json"


def parse_generated(data: bytes, origin: str) -> Generated:
    """Raises `UsageError`."""
    remedy = "Run `gate generate` again."
    return stored_record(Generated, stored_document(data, origin, remedy), f"{origin} is unsound", remedy)


def last_generated(out: Path) -> Generated:
    """It only saves calls, so one that cannot be read is done without."""
    try:
        return parse_generated((out / GENERATED).read_bytes(), GENERATED)
    except (OSError, UsageError):
        return Generated()


_TITLES = {
    Yield.UNTESTABLE: "The writer says that these cannot be tested:",
    Yield.UNPROVEN: "No probe was proven for these:",
}
_TALLY = {
    Yield.PROTECTED: "newly protected",
    Yield.ALREADY: "protected already",
    Yield.BROKEN: "broken",
    Yield.UNTESTABLE: "untestable",
    Yield.UNPROVEN: "unproven",
    Yield.UNFINISHED: "unfinished",
}


def render_generated(result: Generated) -> str:
    names_agents = len({rule.agent for rule in result.rules}) > 1
    parts = []
    for status, title in _TITLES.items():
        rules = [rule for rule in result.rules if rule.status is status]
        rows = (f"  {rule_line(rule, names_agents)}\n    {one_line(rule.note or '')}" for rule in rules)
        parts += ["\n".join([title, *rows])] if rules else []
    parts += _breaches(result, names_agents)
    parts.append("\n".join(one_line(note, 600) for note in result.notes))
    counts = {words: sum(rule.status is status for rule in result.rules) for status, words in _TALLY.items()}
    tally = ", ".join(f"{number:,} {words}" for words, number in counts.items() if number)
    total = f"{count(len(result.rules), 'rule')}: {tally}." if tally else "No rule was found."
    parts.append(f"{spending(result.calls, result.cost)}\n{total}")
    return loggable("\n\n".join(filter(None, parts)))


def _breaches(result: Generated, names_agents: bool) -> Iterator[str]:
    for rule in result.rules:
        for each in rule.broken[:1]:
            lines = [
                f"It failed {each.failed} of {each.trials} trials. Check that the probe is fair.",
                excerpt(each.trial, withheld=result.traces_withheld),
                f"To keep the probe: gate generate --adopt {each.probe.id}" * bool(each.probe.case),
            ]
            body = textwrap.indent("\n".join(filter(None, lines)), "  ")
            yield f"The agent already breaks {rule_line(rule, names_agents)}\n{body}"
