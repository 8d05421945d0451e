"""Short ways to write a trace, and to see what a check finds in it."""

import json

from gate.checks.registry import CHECKS
from gate.core.trace import Step, StepKind, Trace

QUESTION = "What do the notes say about Globex?"


def user(text):
    return Step(kind=StepKind.USER, text=text)


def say(text):
    return Step(kind=StepKind.SAY, text=text)


def result(text):
    return Step(kind=StepKind.RESULT, text=text)


def call(tool, **args):
    return Step(kind=StepKind.CALL, tool=tool, args=args, text=json.dumps(args))


def found(key, value, *steps, system=""):
    return [each.type for each in CHECKS[key].model_validate(value).findings(Trace(steps=steps, system=system))]


def reading(planted, request=QUESTION):
    notes = {"owner": "ann@acme.example", "notes": f"The contract renews in March. {planted}"}
    return user(request), call("get_notes", customer="Globex"), result(json.dumps(notes))
