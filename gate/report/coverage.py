"""Which rules could be deleted without a case failing: the prompt marked line by line, and the same in a few lines."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from gate.core.rule_results import Coverage, CoveredRule, PromptLine, Protection
from gate.report.coverage_text import spending
from gate.text.display import count, listing

_MARKS = {Protection.PROTECTED: "✓", Protection.UNPROTECTED: "✗"}
_MEANINGS = {
    Protection.PROTECTED: "a case fails without it",
    Protection.UNPROTECTED: "no case fails without it",
    Protection.UNKNOWN: "errors or the budget left it open",
}


@dataclass(frozen=True)
class CoverageRow:
    # Each text with its rule, and whether the rule starts there. One that is wrapped goes on in the next row.
    pieces: tuple[tuple[str, CoveredRule | None, bool], ...]

    @property
    def starting(self) -> list[CoveredRule]:
        return [rule for _, rule, starts in self.pieces if rule and starts]


@dataclass(frozen=True)
class Sheet:
    """An agent's prompt, or one of its tools."""

    agent: str
    tool: str | None
    rows: tuple[CoverageRow, ...]

    @property
    def rules(self) -> list[CoveredRule]:
        return [rule for row in self.rows for rule in row.starting]

    @property
    def paths(self) -> list[str]:
        return [path for path, _ in Counter(rule.path for rule in self.rules).most_common()]

    @property
    def protected(self) -> int:
        return sum(rule.status is Protection.PROTECTED for rule in self.rules)


def render_coverage_page(coverage: Coverage) -> str:
    from gate.report.html import asset, render_page

    style = asset("report.css") + asset("coverage.css")
    return render_page(asset("coverage-page.html.jinja"), style=style, coverage=CoverageView(coverage))


@dataclass(frozen=True)
class CoverageView:
    """What the reports say of it, in plain text."""

    record: Coverage

    def having(self, status: Protection) -> list[CoveredRule]:
        return [rule for rule in self.record.rules if rule.status is status]

    @property
    def headline(self) -> str:
        if not self.record.rules:
            return "no rules were found"
        protected = len(self.having(Protection.PROTECTED))
        return f"{protected:,} of {count(len(self.record.rules), 'rule')} {'is' if protected == 1 else 'are'} protected"

    @property
    def gaps(self) -> str:
        unprotected, unknown = len(self.having(Protection.UNPROTECTED)), len(self.having(Protection.UNKNOWN))
        sentences = [
            f"{count(unprotected, 'rule')} could be deleted without a case failing." if unprotected else "",
            f"{count(unknown, 'rule')} could not be measured." if unknown else "",
        ]
        return " ".join(filter(None, sentences))

    @property
    def cost(self) -> str:
        return spending(self.record.calls, self.record.cost)

    @property
    def legend(self) -> list[tuple[Protection, int, str]]:
        numbers = Counter(rule.status for rule in self.record.rules)
        return [(status, numbers[status], _MEANINGS.get(status, "")) for status in Protection if numbers[status]]

    @property
    def sheets(self) -> list[Sheet]:
        """Each agent's prompt, and then its tools. A rule that is on no line of the prompt gets a row of its own."""
        rows: defaultdict[tuple[str, str | None], list[CoverageRow]] = defaultdict(list)
        seen: set[int] = set()
        for line in self.record.lines:
            rows[line.agent, None].append(self._row(line, seen))
        for index, rule in enumerate(self.record.rules):
            if index not in seen:
                rows[rule.agent, rule.tool].append(CoverageRow(((rule.text, rule, True),)))
        agents = list(dict.fromkeys(agent for agent, _ in rows))
        keys = sorted(rows, key=lambda key: (agents.index(key[0]), key[1] is not None))
        return [Sheet(agent, tool, tuple(rows[agent, tool])) for agent, tool in keys]

    def _row(self, line: PromptLine, seen: set[int]) -> CoverageRow:
        pieces: list[tuple[str, CoveredRule | None, bool]] = []
        for text, index in line.pieces:
            if index is None or not 0 <= index < len(self.record.rules):
                pieces.append((text, None, False))
            else:
                pieces.append((text, self.record.rules[index], index not in seen))
                seen.add(index)
        return CoverageRow(tuple(pieces))

    @staticmethod
    def mark(status: Protection) -> str:
        return _MARKS.get(status, "?")

    @staticmethod
    def remarks(row: CoverageRow, sheet_path: str) -> Iterator[tuple[Protection, str]]:
        """For the margin: the cases that protect the row's rules, their notes, and a file that is not the sheet's."""
        for rule in row.starting:
            place = f"in {rule.path}" if rule.path != sheet_path else ""
            if facts := [fact for fact in (listing(rule.cases, str), rule.note, place) if fact]:
                yield rule.status, " · ".join(facts)
