"""Readies the cases that a model judges: sees that there is one, and gives evaluators their code."""

from collections.abc import Mapping
from dataclasses import replace

from gate.checks.base import Check
from gate.checks.judged import Evaluator, LoadedEvaluator
from gate.checks.python import Python
from gate.core.errors import Mistake
from gate.core.problem import quoted
from gate.spec.check_functions import CheckFunctions
from gate.spec.config import Config
from gate.spec.document import Document
from gate.spec.files import Files
from gate.spec.node import Node
from gate.spec.project import Case


def ready_to_judge(cases: Mapping[str, Case], config: Config | None, files: Files) -> dict[str, Case]:
    judged = [case for case in cases.values() if case.uses_judge]
    if judged and config and config.judging_model is None:
        place, message = judged[0].place, f"the case {quoted(judged[0].id)} needs a model to judge it"
        files.mistakes.append(Mistake(place.path, place.line, message, "Add `judge: NAME` to gate.yml."))
    functions = CheckFunctions(files)
    ready = (replace(it, checks=tuple(_loaded(check, it, functions, files) for check in it.checks)) for it in judged)
    return {**cases, **{case.id: case for case in ready}}


def _loaded(check: Check, case: Case, functions: CheckFunctions, files: Files) -> Check:
    if not isinstance(check, Evaluator):
        return check
    mistakes: list[Mistake] = []
    loaded = functions.load(Python(function=check.function), Node(case.place.path, Document(), mistakes, None))
    files.mistakes.extend(replace(each, line=case.place.line) for each in mistakes)
    return LoadedEvaluator(**dict(check), loaded=loaded) if loaded else check
