"""Which rewrites of a tool's schema allow more."""

import pytest

from gate.rules.touched import Versions
from gate.spec.project import OWN_MODEL, Agent, Tool


def fields(required=(), defs=None, **properties):
    return {"type": "object", "properties": properties, "required": list(required), "$defs": defs or {}}


def either(*branches):
    return {"anyOf": list(branches)}


def most(number):
    return {"type": "integer", "maximum": number}


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def lost(*schemas):
    sides = (Agent("shop", OWN_MODEL, "", (Tool(name="refund", parameters=it),)) for it in schemas)
    return [change.before for change in Versions(*sides).changes() if change.risk]


TEXT, WHOLE, NULL = ({"type": it} for it in ("string", "integer", "null"))
A_OR_B = TEXT | {"enum": ["a", "b"]}
CAT = fields(["kind", "lives"], kind={"const": "cat"}, lives=most(9))
DOG = fields(["kind", "bark"], kind={"const": "dog"}, bark=TEXT)
EQUAL = {
    "ref inlined": (fields(["x"], {"E": A_OR_B | {"title": "E"}}, x=ref("E")), fields(["x"], x=A_OR_B)),
    "pydantic1 enum": (
        fields(["x"], {"E": A_OR_B | {"description": "An enumeration."}}, x={"allOf": [ref("E")]}),
        fields(["x"], x=A_OR_B),
    ),
    "null enum": (fields(x=either(A_OR_B, NULL)), fields(x={"type": ["string", "null"], "enum": ["a", "b", None]})),
    "null int": (
        fields(x=either(WHOLE | {"exclusiveMaximum": 10}, NULL)),
        fields(x={"type": ["integer", "null"], "maximum": 9}),
    ),
    "nullable": (fields(["x"], x=TEXT | {"nullable": True}), fields(["x"], x={"type": ["string", "null"]})),
    "null by ref": (fields(["x"], {"N": either(TEXT, NULL)}, x=ref("N")), fields(["x"], x=either(TEXT, NULL))),
    "strict": (fields(x=WHOLE | {"default": 3}), fields(["x"], x=WHOLE | {"default": 3})),
    "range for enum": (fields(x=WHOLE | {"enum": [1, 2, 3]}), fields(x=WHOLE | {"minimum": 1, "exclusiveMaximum": 4})),
    "enum with a bound": (fields(x={"enum": [1, 2]}), fields(x={"enum": [1, 2, 900], "maximum": 5})),
    "steps for enum": (fields(x={"enum": [0, 5]}), fields(x=most(9) | {"minimum": 0, "multipleOf": 5})),
    "const": (fields(x={"const": "a"}), fields(x={"enum": ["a"]})),
    "const+enum": (fields(x={"const": "a", "enum": ["a"]}), fields(x={"const": "a"})),
    "draft4": (
        fields(x={"type": "number", "minimum": 0, "exclusiveMinimum": True}),
        fields(x={"type": "number", "exclusiveMinimum": 0}),
    ),
    "type in capitals": (fields(x={"type": "INTEGER", "exclusiveMinimum": 0}), fields(x=WHOLE | {"minimum": 1})),
    "bool enum": (fields(x={"type": "boolean", "enum": [True, False]}), fields(x={"type": "boolean"})),
    "pattern digits": (fields(x=TEXT | {"pattern": r"^\d{5}$"}), fields(x=TEXT | {"pattern": "^[0-9]{5}$"})),
    "format+pattern": (
        fields(x=TEXT | {"format": "email"}),
        fields(x=TEXT | {"format": "email", "pattern": "^" + "[a-z]?" * 15 + "@.+$"}),
    ),
    "tuple": (fields(x={"type": "array", "items": [most(5)]}), fields(x={"type": "array", "prefixItems": [most(5)]})),
    "union order": (fields(x=either(CAT, DOG)), fields(x={"oneOf": [DOG, CAT]})),
    "wrapped": (fields(["n"], n=most(5)), fields(["x"], x=fields(["n"], n=most(5)))),
    "titles": (fields(x=TEXT | {"title": "X"}), fields(x=TEXT)),
    "definitions escapes": (fields([], {"a/b": A_OR_B}, x=ref("a~1b")), fields(x=A_OR_B)),
    "ref into list": (
        fields(x=either(A_OR_B, NULL), y={"$ref": "#/properties/x/anyOf/0"}),
        fields(x=either(A_OR_B, NULL), y=A_OR_B),
    ),
    "zod optional": (fields(["x"], x=either(either({"not": {}}, TEXT), NULL)), fields(["x"], x=either(TEXT, NULL))),
    "allOf int": (fields([], {"N": WHOLE}, x={"$ref": "#/$defs/N", "exclusiveMaximum": 10}), fields(x=most(9))),
}
STRICTER = {
    "pattern to enum": (fields(x=TEXT | {"pattern": "^(a|b)$"}), fields(x=A_OR_B)),
    "branch gone": (fields(x=either(CAT, DOG)), fields(x=CAT)),
    "range to enum": (fields(x=WHOLE | {"minimum": 1, "maximum": 5}), fields(x={"enum": [1, 2]})),
    "multiple": (fields(x={"multipleOf": 0.01}), fields(x={"multipleOf": 0.05})),
    "multiple of a fraction": (fields(x={"multipleOf": 0.1}), fields(x={"multipleOf": 0.3})),
    "multiple int": (fields(x={"type": "number", "multipleOf": 1}), fields(x=WHOLE)),
    "type gone": (fields(x=either(most(5), TEXT | {"maxLength": 3})), fields(x=most(5))),
    "another argument in its place": (fields(x=most(5)), fields(note=TEXT)),
}
LOOSER = {
    "range with a gap filled": (fields(x=WHOLE | {"enum": [1, 3]}), fields(x=WHOLE | {"minimum": 1, "maximum": 3})),
    "short range": (fields(x=most(3) | {"minimum": 1}), fields(x=most(5) | {"minimum": 1})),
    "any text beside the choices": (fields(x=A_OR_B), fields(x=either(A_OR_B, TEXT))),
    "another range": (fields(x=most(5)), fields(x=either(most(5), WHOLE | {"minimum": 100}))),
    "second max": (fields(x=most(5)), fields(x=either(most(5), most(500)))),
    "map values": (fields(x={"additionalProperties": most(5)}), fields(x={"additionalProperties": most(50)})),
    "tuple": (fields(x={"prefixItems": [most(5)]}), fields(x={"prefixItems": [most(50)]})),
    "either is required": (
        fields(["a"], a=TEXT, b=TEXT),
        fields(a=TEXT, b=TEXT) | either({"required": ["a"]}, {"required": ["b"]}),
    ),
    "more items": (
        fields(x={"type": "array", "items": A_OR_B, "maxItems": 1}),
        fields(x={"type": "array", "items": A_OR_B}),
    ),
    "a choice beside any number": (fields(x=most(5)), fields(x=either({"const": "all"}, WHOLE))),
    "tagged": (
        fields(x=either(fields(k={"const": "a"}, n=most(5)), fields(k={"const": "b"}, n=most(50)))),
        fields(x=either(fields(k={"const": "a"}, n=most(50)), fields(k={"const": "b"}, n=most(50)))),
    ),
    "two renamed": (fields(a=most(100), b=most(5)), fields(c=most(500), d=most(5))),
    "own pattern": (fields(x=TEXT | {"format": "email", "pattern": "@corp$"}), fields(x=TEXT | {"format": "email"})),
    "items dropped": (fields(x={"type": "array", "items": A_OR_B}), fields(x={"type": "array"})),
    "fields dropped": (fields(x=fields(n=most(5))), fields(x={"type": "object"})),
    "required gone": (fields(["ok"], ok=TEXT, n=WHOLE), fields(n=WHOLE)),
    "nested": (fields(n=most(5)), fields(x=fields(n=most(50)))),
    "nullable": (fields(["x"], x=TEXT), fields(["x"], x=TEXT | {"nullable": True})),
    "allOf enum": (fields(x={"allOf": [{"enum": [1, 2, 3]}, {"enum": [1]}]}), fields(x={"enum": [1, 2, 3]})),
}


@pytest.mark.parametrize("name", EQUAL)
def test_an_equal_schema_loses_nothing_either_way(name):
    assert lost(*EQUAL[name]) == lost(*reversed(EQUAL[name])) == []


@pytest.mark.parametrize("name", STRICTER)
def test_nor_does_a_stricter_one(name):
    assert lost(*STRICTER[name]) == []


@pytest.mark.parametrize("name", LOOSER)
def test_a_looser_one_loses_one_limit(name):
    assert len(lost(*LOOSER[name])) == 1


def test_references_that_multiply_are_not_followed_for_ever():
    defs = {str(at): either(ref(at + 1), ref(at + 1)) for at in range(40)}
    before, after = (fields([], defs, x=ref(0), n=most(it)) for it in (5, 50))
    assert lost(before, after) == ["`n` must be at most 5."]
