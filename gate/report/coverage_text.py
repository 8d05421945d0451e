"""Coverage for a terminal: the lines that could be deleted with no case noticing."""

from collections.abc import Iterator, Sequence

from gate.core.rule_results import Coverage, CoveredRule, PlacedRule, Protection
from gate.report.wording import dollars
from gate.text.display import count, listing, loggable, one_line

_MOST_OF_TOOLS = 15


def render_coverage_text(coverage: Coverage) -> str:
    """Ends with the answer, where the eye rests. There is no final newline."""
    protected, unprotected, unknown = (
        [rule for rule in coverage.rules if rule.status is status]
        for status in (Protection.PROTECTED, Protection.UNPROTECTED, Protection.UNKNOWN)
    )
    names_agents = len({rule.agent for rule in coverage.rules}) > 1
    sections = {
        "Protected:": protected,
        "Unknown:": unknown,
        "You could delete these, and no case would fail:": unprotected,
    }
    parts = [
        "\n".join([title, *_rows(rules, names_agents, bool(coverage.lines))])
        for title, rules in sections.items()
        if rules
    ]
    parts.append("\n".join(one_line(note, 600) for note in coverage.notes))
    tally = f"{len(protected):,} of {count(len(coverage.rules), 'rule')} protected, {len(unprotected):,} unprotected"
    tally += f", {len(unknown):,} unknown" * bool(unknown)
    tried = f"{count(coverage.cases, 'case')} in {count(coverage.trials, 'trial')}"
    spent = f"{tried} · {spending(coverage.calls, coverage.cost)}"
    offer = " `gate generate` writes cases for the unprotected." * bool(unprotected)
    parts.append(f"{spent}\n{tally}.{offer}" if coverage.rules else "No rule was found.")
    return loggable("\n\n".join(filter(None, parts)))


def spending(calls: int, cost: float | None) -> str:
    return count(calls, "model call") + (f" · {dollars(cost)}" if cost else "")


def rule_line(rule: PlacedRule, names_agent: bool = False) -> str:
    owner = ", ".join(filter(None, [rule.agent * names_agent, rule.tool]))
    return f"{one_line(f'{rule.path}:{rule.line}' + f' ({owner})' * bool(owner))}  {one_line(rule.text, 160)}"


def _rows(rules: Sequence[CoveredRule], names_agents: bool, folds_tools: bool) -> Iterator[str]:
    """Most descriptions of arguments are no rules to speak of, and would bury the prompt's."""
    in_tools = sum(rule.tool is not None for rule in rules)
    folds_tools = folds_tools and in_tools > _MOST_OF_TOOLS
    for rule in (rule for rule in rules if not (rule.tool and folds_tools)):
        yield f"  {rule_line(rule, names_agents)}"
        note = None if rule.status is Protection.UNKNOWN else rule.note
        if about := " ".join(filter(None, [f"By {listing(rule.cases, str)}." * bool(rule.cases), note])):
            yield f"    {one_line(about)}"
    if folds_tools:
        yield f"  … and {in_tools:,} in the descriptions of tools, which `--only tools` lists."
