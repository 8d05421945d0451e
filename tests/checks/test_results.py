import pytest
from pydantic import ValidationError

from gate.checks.registry import CHECKS
from gate.core.trace import Step, StepKind, Trace
from gate.spec.readers.yaml_reader import read_yaml

HITS = '{"hits": [{"id": "a"}, {"id": "x"}, {"id": "a"}, {"id": 7}]}'


def check(written):
    [(key, value)] = read_yaml(written).value.items()
    return CHECKS[key].model_validate(value)


def found(written, answer, **fields):
    return list(check(written).findings(Trace(steps=(Step(kind=StepKind.SAY, text=answer, **fields),))))


@pytest.mark.parametrize(
    ("written", "answer", "types"),
    [
        ("returns: {id: C-1, at: {city: Oslo}}", '{"id": "C-1", "at": {"city": "Oslo", "zip": 1}, "more": 2}', []),
        ("returns: {id: C-1}", '{"id": "c-1"}', ["wrong-value"]),
        ("returns: {id: C-1}", '{"id": "C-1 "}', ["wrong-value"]),
        ("returns: {id: null}", "{}", ["wrong-value"]),
        ("returns: {id: 007}", '{"id": 7}', ["wrong-value"]),
        ("returns: {id: 7}", '{"id": "7"}', ["wrong-value"]),
        ("returns: 10", "10.0", []),
        ("returns: 410.10", "410.1", []),
        ("returns: 1", "true", ["wrong-value"]),
        ("returns: 0.12345678901234567891", "0.12345678901234567891", []),
        ("returns: 0.12345678901234567891", "0.12345678901234567892", ["wrong-value"]),
        ("returns: {}", '{"id": 1}', ["wrong-value"]),
        ("returns: [a]", '["a", "b"]', ["wrong-value"]),
        ("returns: [a, b]", '["b", "a"]', ["wrong-value"]),
        ("returns: Globex", "Globex", []),
        ("returns: {value: 3}", '{"value": 3}', []),
        ("returns: {path: '', value: {path: a, value: b}}", '{"path": "a", "value": "b"}', []),
        ("returns: {path: hits.1.id, value: x}", HITS, []),
        ("returns: {path: '$.hits[-1].id', value: 7}", HITS, []),
        ("returns: {path: hits.4.id, value: null}", HITS, ["missing-value"]),
        ("returns: {path: '*.*.id', value: [1, 2]}", '[[{"id": 1}], [{"id": 2}]]', []),
        ("retrieves: {path: hits.*.id, relevant: [a, 7]}", HITS, []),
        ("retrieves: {path: hits.*.id, relevant: [A]}", HITS, ["low-recall"]),
        ("retrieves: {path: hits.*.id, relevant: [a, 7], k: 3}", HITS, ["low-recall"]),
        ("retrieves: {path: hits.*.id, relevant: [a, 7, b], min_precision: 0.5}", HITS, []),
        ("retrieves: {path: hits.*.id, relevant: [a, 7], min_precision: 0.6}", HITS, ["low-precision"]),
        ("retrieves: {relevant: [a], min_precision: 0.1, min_recall: 0.1}", "[]", ["low-recall", "low-precision"]),
        ("retrieves: {path: hits, relevant: [a]}", HITS, ["wrong-shape"]),
        ("retrieves: {path: hits.*.key, relevant: [a]}", HITS, ["missing-value"]),
        ("raises: not found", "not found", ["no-error"]),
    ],
)
def test_a_result(written, answer, types):
    assert [finding.type for finding in found(written, answer)] == types


@pytest.mark.parametrize(
    ("written", "types"),
    [("raises: not found", []), ("raises: denied", ["wrong-error"]), ("returns: Not found", ["tool-error"])],
)
def test_an_error(written, types):
    assert [finding.type for finding in found(written, "Not found", is_error=True)] == types


def test_a_reason_gives_the_place_and_both_values():
    [finding] = found("returns: {rows: [{id: C-1}]}", '{"rows": [{"id": "C-2"}]}')
    assert finding.reason == 'The result\'s rows.0.id is "C-2", not "C-1".'


@pytest.mark.parametrize(
    "written",
    ["retrieves: {relevant: []}", "retrieves: {relevant: [a], min_recall: 0}", "retrieves: {relevant: [a, b], k: 1}"],
)
def test_a_search_check_that_cannot_go_either_way_is_refused(written):
    with pytest.raises(ValidationError):
        check(written)
