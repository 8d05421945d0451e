"""Which model judges a run. It is one for both sides of a change, or their scores could not be compared."""

from gate.changes.connections import JUDGE, strange_connections
from gate.model.settings import Model
from gate.pipeline.plan import Plan


def judge_for(plan: Plan) -> Model | str:
    """The model, or why there is none. Until a change is approved, its head has the base's judge if there is one."""
    if plan.review.awaits_approval and JUDGE in strange_connections(plan.head, plan.base):
        return "the judge is not called until its address and key are approved"
    models = (project.config.judging_model for project in plan.projects)
    return next(filter(None, models), "there is no model to judge with: add `judge: NAME` to gate.yml")


def judges_needed(plan: Plan) -> list[Model]:
    """None, when no case that runs asks for one."""
    judge = judge_for(plan)
    is_asked = any(case.uses_judge for case in (*plan.cases, *plan.review.former))
    return [judge] if is_asked and isinstance(judge, Model) else []
