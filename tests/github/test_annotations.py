from datetime import UTC, datetime

from gate.core.run import CaseResult, Cause, Lint, Loosening, Place, Run
from gate.github.outcome import annotations_of

LOOSENING = Loosening(text="It is new.", place=Place(path="risks.yml", line=2))


def marks(verdict="blocked", **fields):
    run = Run(verdict=verdict, created=datetime.now(UTC), **fields)
    placed = (each for each in annotations_of(run) if each.place)
    return [f"{each.level} {each.place.path}:{each.place.line} {each.message}" for each in placed]


def case(id, cause):
    return CaseResult(id=id, family="f", status="regressed", blocks=True, cause=cause, place=Place(path="suite.yml"))


def test_lines_to_mend_come_first_and_each_cause_once():
    common = Cause(path="prompt.md", line=4)
    pair = Cause(path="prompt.md", line=9, along_with=Cause(path="tools.json", line=3))
    lints = [Lint(place=Place(path=name), text="Fix it.", blocks=name == "hard") for name in ("soft", "hard")]
    cases = [case("a", pair), case("b", common), case("c", common)]
    found = marks(cases=cases, lints=lints, loosenings=[LOOSENING], awaits_approval=True)
    assert found[:5] == [
        "error prompt.md:4 This change breaks 2 cases: b and c.",
        "error prompt.md:9 Together with tools.json:3, this change breaks 1 case: a.",
        "error tools.json:3 Together with prompt.md:9, this change breaks 1 case: a.",
        "error hard:1 Fix it.",
        "error risks.yml:2 Needs approval: It is new.",
    ]
    assert [mark.split(":")[0] for mark in found[5:]] == [*["error suite.yml"] * 3, "warning soft"]


def test_a_loosening_that_blocks_nothing_is_a_notice():
    assert marks("pass", loosenings=[LOOSENING]) == ["notice risks.yml:2 It is new."]
    assert marks("pass", loosenings=[LOOSENING], approved_by="owner") == [
        "notice risks.yml:2 Approved by owner: It is new."
    ]
