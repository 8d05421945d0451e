"""Tells the rows of a table that name a segment or a customer from those that name a metric."""

from collections import defaultdict

from gate.checks.grounding.context import Context, is_entity_key
from gate.checks.grounding.fact import LabelKind
from gate.checks.grounding.lexicon import METRICS, Lexicon
from gate.checks.grounding.tables import Table


def lists_metrics(table: Table, lexicon: Lexicon) -> bool:
    """Whether a first column such as "Item" names metrics, as a fair share of its cells show."""
    firsts = [row.cells[0] for row in table.rows[:40]]
    if not firsts or not firsts[0][0] or is_entity_key(firsts[0][0]):
        return False
    return 3 * sum(not METRICS.isdisjoint(lexicon.words(str(text))) for _, text in firsts) >= len(firsts)


def owner_sections(table: Table, lexicon: Lexicon) -> set[str]:
    """The sections that name no metric, and under which the same metrics are listed again."""
    sections = defaultdict(set)
    for cells, section in table.rows:
        if section:
            sections[str(cells[0][1])].add(section)
    repeated = (names for row, names in sections.items() if len(names) > 1 and METRICS.intersection(lexicon.words(row)))
    return {name for names in repeated for name in names if METRICS.isdisjoint(lexicon.words(name))}


def segment_headings(table: Table, outer: Context, lexicon: Lexicon) -> set[str]:
    """Those that recur under sections named for metrics, or all of them if only the table's title names one."""
    sections = defaultdict(set)
    for cells, section in table.rows:
        if not cells[0][0]:
            sections[str(cells[0][1])].add(section)

    def is_metric(text: str) -> bool:
        return not METRICS.isdisjoint(lexicon.words(text))

    plain = {heading for heading in sections if not is_metric(heading)}
    is_titled = any(label.kind is LabelKind.METRIC and label.words & METRICS for label in outer.labels)
    if is_titled and all(heading in plain or heading.lower().startswith("total") for heading in sections):
        return plain
    return {heading for heading in plain if len(sections[heading]) > 1 and all(map(is_metric, sections[heading]))}
