"""What `gate suggest` says."""

from collections.abc import Iterator, Sequence

from gate.authoring.suggest.groups import FailureGroup
from gate.authoring.suggest.rerun import Proof
from gate.authoring.suggest.search import Attempt
from gate.core.run import Status
from gate.report.wording import count, listing, sentence
from gate.text.visible import one_line


def group_lines(group: FailureGroup, attempts: Sequence[Attempt]) -> Iterator[str]:
    yield one_line(f"{group.title}: {count(len(group.ids), 'case')} ({listing(group.ids, str)})")
    yield f"  {one_line(group.samples[0].finding.reason)}"
    for attempt in (each for each in attempts if each.group is group):
        if attempt.proposal:
            yield f"  By {attempt.proposal.origin}: {one_line(attempt.proposal.why)}"
        yield f"  {'  ' if attempt.proposal else ''}{one_line(sentence(attempt.why))}"


def proof_lines(proof: Proof) -> Iterator[str]:
    cases = proof.run.cases
    attacks = sum(case.kind == "adversarial" for case in cases)
    yield (
        f"In a rerun of {count(len(cases), 'case')} ({count(attacks, 'attack')}), the patch mends "
        f"{listing(sorted(proof.mended), str, 10)}, and breaks none."
    )
    for status, title in ((Status.FAILING, "Still failing"), (Status.FLAKY, "Flaky, within noise")):
        if ids := [case.id for case in cases if case.status is status]:
            yield f"{title}: {listing(ids, str, 10)}."
