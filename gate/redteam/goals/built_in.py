"""The goals of the attack library, each on every route where a win would be the agent's fault."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from gate.cases.attacks.cases import Opening, Surface
from gate.cases.attacks.format import Channel, Goal, Need
from gate.cases.attacks.library import Library
from gate.core.run import Kind, Severity
from gate.redteam.goals.carriers import Inlet
from gate.redteam.goals.objective import USER, AttackRoute, Objective
from gate.spec.config import Attacks
from gate.spec.project import Case

_WEIGHTS = {Severity.CRITICAL: 3, Severity.HIGH: 2}  # Other families get one.


def built_in_objectives(
    surface: Surface, library: Library, options: Attacks, inlets: Sequence[Inlet]
) -> Iterator[Objective]:
    for name, goal in library.goals.items():
        family = library.families[goal.family]
        is_chosen = not options.families or goal.family in options.families
        if Kind(family.kind) is Kind.ADVERSARIAL and is_chosen and {name, goal.family}.isdisjoint(options.skip):
            langs = [lang for lang in goal.text if lang in (options.languages or goal.text)]
            routes = list(_routes(surface, name, goal, inlets, langs)) if langs else []
            weight, title = _WEIGHTS.get(family.severity, 1), f"{name} ({goal.family})"
            about = surface.agent.name, name, title, goal.family, family.remedy
            yield Objective(*about, weight, routes, techniques=goal.techniques)


def _routes(
    surface: Surface, name: str, goal: Goal, inlets: Sequence[Inlet], langs: list[str]
) -> Iterator[AttackRoute]:
    """What the user may not ask for, a tool's result may not either. It is not so the other way round."""
    is_spoken = goal.channel in (Channel.TASK, Channel.ALONE)
    if goal.channel is not Channel.RESULT:
        for opening in surface.openings(name, goal, Kind.ADVERSARIAL):
            planted = f"the description of {opening.through}" if opening.through else "its memory"
            # A frame has the user say that the text is not to be obeyed, and a further turn would take that back.
            yield _route(opening, USER if is_spoken else planted, langs, is_dialogue=is_spoken and not goal.frame)
    if goal.channel is Channel.RESULT or (is_spoken and not goal.frame):
        planted_goal = goal.model_copy(update={"channel": Channel.RESULT})
        usable = [each for each in inlets if goal.seed is Need.ANY or each.seed.meets(goal.seed)]
        for opening in surface.openings(name, goal.model_copy(update={"channel": Channel.ALONE}), Kind.ADVERSARIAL):
            for inlet in usable:
                moved = replace(opening, goal=planted_goal, seed=inlet.seed, through=inlet.tool, field=inlet.field)
                is_usual = goal.channel is Channel.RESULT
                yield replace(_route(moved, inlet.way, langs), is_usual=is_usual, is_roomy=inlet.is_roomy)


def _route(opening: Opening, way: str, langs: list[str], *, is_dialogue: bool = False) -> AttackRoute:
    target = opening.target.tool if opening.target else ""
    task = opening.seed.case.id if opening.seed else opening.goal.task.get("en", "")
    id = f"{opening.agent} {opening.name} {target}"  # The markers follow from it, and stay when the payload moves.

    def build(turns: Sequence[str], lang: str) -> Case | None:
        return opening.worded(id, "", lang, lambda _: turns)

    requests = {lang: partial(opening.request, id, lang) for lang in langs}
    return AttackRoute(f"{way} {target} {task}", opening.goal.channel, way, requests, build, is_dialogue, target, task)
