"""Spoils a JSON value in one place, so that most of it still gets past a reader's first checks."""

import copy

JUNK = [
    *[None, True, False, 0, -1, 1.5, 1e308, 10**30, 10**400, float("inf"), float("nan")],
    *["", " ", "x", "null", "{}", "[", "\n", "\x00", "\ud800", "²", "٣", "9" * 5000, "1e999", "{{x}}", "(", "../x"],
    *[[], {}, [None], [[]], [{}], ["x"], {"x": 1}, {"type": None}, {"type": []}, {"error": {}}],
]


def garbled(value, random):
    """A copy with one value replaced, dropped, wrapped in a list, or copied from elsewhere in it."""
    top = [copy.deepcopy(value)]
    places = list(_places(top))
    (parent, key), (other, other_key) = random.choice(places), random.choice(places)
    way = random.random()
    if way < 0.15 and parent is not top:
        del parent[key]
    elif way < 0.25:
        parent[key] = [parent[key]] * random.randint(1, 2)
    else:
        parent[key] = copy.deepcopy(other[other_key] if way < 0.4 else random.choice(JUNK))
    return top[0]


def _places(container):
    for key, value in container.items() if isinstance(container, dict) else enumerate(container):
        yield container, key
        if isinstance(value, dict | list):
            yield from _places(value)
