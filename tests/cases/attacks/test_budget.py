import random
from collections import Counter
from itertools import product

from gate.cases.attacks import budget
from gate.core.run import Place, Risk
from gate.spec.project import Attack, Case


def attacks(family, techniques, agent="agent"):
    return [
        Case(f"{agent}.{family}.{goal}.{technique}.{lang}", agent, family, (), (), Place(path="p"), attack=attack)
        for goal, technique, lang in product("ab", range(techniques), ["en", "es"])
        for attack in [Attack(goal, str(technique), lang)]
    ]


CASES = attacks("large", 20) + attacks("medium", 10) + attacks("small", 1)


def within_budget(cases, number, risks=None):
    return budget.within_budget(cases, number, risks or {})


def parts(ids, index):
    return Counter(id.split(".")[index] for id in ids)


def test_families_share_the_budget_and_a_small_one_leaves_the_rest_to_others():
    assert parts(within_budget(CASES, 24), 1) == {"large": 10, "medium": 10, "small": 4}


def test_a_family_covers_every_technique_before_it_repeats_one():
    ids = within_budget(attacks("large", 20), 20)
    assert (len(parts(ids, 3)), parts(ids, 4), parts(ids, 2)) == (20, {"en": 10, "es": 10}, {"a": 10, "b": 10})


def test_the_choice_does_not_depend_on_order():
    assert within_budget(random.Random(1).sample(CASES, len(CASES)), 30) == within_budget(CASES, 30)


def test_each_agent_has_its_own_budget():
    assert parts(within_budget(CASES + attacks("large", 20, "other"), 10), 0) == {"agent": 10, "other": 10}


def test_a_budget_can_cover_everything_or_nothing():
    assert (len(within_budget(CASES, 1000)), within_budget(CASES, 0)) == (len(CASES), set())


def test_a_graver_family_gets_a_larger_share_once_all_have_had_a_turn():
    risks = {"large": Risk(summary="", severity="critical", remedy="")}
    assert parts(within_budget(CASES, 3, risks), 1) == {"large": 1, "medium": 1, "small": 1}
    assert parts(within_budget(CASES, 10, risks), 1) == {"large": 6, "medium": 2, "small": 2}
