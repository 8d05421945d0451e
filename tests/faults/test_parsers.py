"""The fuzzer's seeds, and the inputs on which a parser once crashed."""

import json

import pytest

from tests.fakes import traffic
from tests.faults.parsers import TARGETS, seeds

FOUND = [
    ("files", "prompts.py", "A = 0x" + "f" * 5000 + "\nRULES = f'{A}'"),
    ("files", "prompts.py", "RULES = '\\ud800'"),
    ("otlp", "traffic", json.dumps(traffic.export(traffic.spans()[3] | {"endTimeUnixNano": 10**400}))),
]


@pytest.mark.parametrize("target", TARGETS)
def test_each_seed_is_read(target):
    readers = set()
    for reader, data in seeds(target):
        TARGETS[target][reader][0](data)
        readers.add(reader)
    assert readers == set(TARGETS[target])


@pytest.mark.parametrize(("target", "reader", "text"), FOUND, ids=lambda value: ascii(value[:30]))
def test_what_once_crashed_is_read_or_refused(target, reader, text):
    TARGETS[target][reader][0](text.encode() if isinstance(text, str) else text)
