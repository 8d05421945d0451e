"""What a promotion comes to."""

from dataclasses import dataclass, field

from gate.report.wording import count, first, listing
from gate.spec.project import Case
from gate.text.visible import one_line

_MOST_LISTED = 20


@dataclass
class Promotion:
    files: dict[str, bytes] = field(default_factory=dict)  # Whole, by their paths from the repository's root.
    added: list[tuple[str, Case]] = field(default_factory=list)  # Each with its file.
    duplicates: list[str] = field(default_factory=list)  # For each such trace, the id of the case that covers it.
    refused: list[str] = field(default_factory=list)  # Why, in a redacted line each.
    unlisted: list[str] = field(
        default_factory=list
    )  # Files that no `suites` glob matches, as gate.yml would name them.
    faults: list[str] = field(default_factory=list)  # What `gate lint` would block in the new cases.
    over_limit: int = 0

    def summary(self, verb: str = "Added") -> str:
        """Plain, redacted text that quotes users: fence it before it goes into Markdown."""
        lines = []
        for path in self.files:
            cases = [case for within, case in self.added if within == path]
            lines += [f"{verb} {count(len(cases), 'case')} to {path}:", *first(cases, _case_line, _MOST_LISTED)]
        lines += [f"No pull request runs it yet. Add {path} to `suites` in gate.yml." for path in self.unlisted]
        if self.faults:
            lines += [
                "These would block a pull request, so mend them:",
                *first(self.faults, "  {}".format, _MOST_LISTED),
            ]
        if self.duplicates:
            ids = listing(list(dict.fromkeys(self.duplicates)), str)
            lines.append(f"Left out {count(len(self.duplicates), 'duplicate')} of {ids}.")
        if self.refused:
            lines += [f"Not promoted ({len(self.refused):,}):", *first(self.refused, "  {}".format, _MOST_LISTED)]
        if self.over_limit:
            lines.append(f"The limit was reached with {count(self.over_limit, 'failed trace')} left. Raise --limit.")
        return "\n".join(lines) or "Nothing failed its checks or was rated badly, so there is nothing to promote."


def _case_line(case: Case) -> str:
    return f"  {case.id}: {one_line('; '.join(check.rule for check in case.checks), 160)}"
