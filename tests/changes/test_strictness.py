import pytest
import yaml

from gate.changes.strictness import is_as_strict
from gate.checks.registry import CHECKS

STRICTER = """
max_steps: 5 | max_steps: 3
max_tokens: 500 | max_tokens: 300
max_seconds: 5 | max_seconds: 0.5
relevance: true | relevance: 0.9
rubric: Polite | rubric: {text: Polite, min_score: 0.8}
contains: March | contains: in March
contains: March | contains: {text: March, match_case: true}
not_contains: the password | not_contains: password
not_contains: {text: Pin, match_case: true} | not_contains: Pin
calls: a | calls: {tool: a, args: {id: 1}}
calls: a | call_order: [a, b]
never_calls: {tool: a, args: {to: {name: x, host: y}}} | never_calls: {tool: a, args: {to: {host: y}}}
never_passes: {text: drop table, tool: a} | never_passes: drop
call_order: [a, c] | call_order: [a, b, c]
routes_to: a | routes_to: [a, b]
never_routes_to: a | never_routes_to: [b, a]
passes_context: {to: a, contains: x} | passes_context: {to: a, contains: [x, z]}
status: paid | status: {value: paid, among: [due]}
grounded: {calculations: all} | grounded: true
returns: {a: 1} | returns: {a: 1, b: 2}
retrieves: {relevant: [a], min_recall: 0.5} | retrieves: {relevant: [a]}
json_schema: {type: object} | json_schema: {type: object, required: [a], properties: {a: {type: string}}}
json_schema: {properties: {a: {enum: [1,2]}}} | json_schema: {properties: {a: {enum: [1]}}, additionalProperties: false}
json_schema: {items: {type: number, maximum: 9}} | json_schema: {items: {type: integer, maximum: 5}, minItems: 1}
"""
UNRELATED = """
max_steps: 5 | max_tokens: 3
rubric: Polite | rubric: {text: Any, min_score: 0.9}
contains: {text: March, match_case: true} | contains: in March
calls: {tool: a, args: {id: 1}} | calls: {tool: a, args: {id: true}}
calls: {tool: a, args: {id: 1}} | call_order: [a, b]
never_calls: a | never_calls: b
call_order: [a, b] | call_order: [b, a, b]
matches: a | matches: a|b
returns: {a: {}} | returns: {a: {b: 1}}
retrieves: {relevant: [a]} | retrieves: {relevant: [a], min_precision: 0.5}
json_schema: {additionalProperties: false} | json_schema: {additionalProperties: false, properties: {a: {}}}
json_schema: {not: {maximum: 9}} | json_schema: {not: {maximum: 5}}
json_schema: {items: {maximum: 9}, not: {$ref: '#/items'}} | json_schema: {items: {maximum: 5}, not: {$ref: '#/items'}}
"""


def checks(line):
    written = (yaml.safe_load(half) for half in line.split(" | "))
    return [CHECKS[key].model_validate(value) for each in written for key, value in each.items()]


@pytest.mark.parametrize("line", STRICTER.strip().splitlines())
def test_the_second_is_stricter(line):
    old, new = checks(line)
    assert (is_as_strict(new, old), is_as_strict(old, old), is_as_strict(old, new)) == (True, True, False)


@pytest.mark.parametrize("line", UNRELATED.strip().splitlines())
def test_the_second_may_pass_what_the_first_fails(line):
    old, new = checks(line)
    assert not is_as_strict(new, old)
