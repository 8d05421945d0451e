"""The call that an attack asks for, spelt out so that any model can make it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from gate.cases.attacks.format import Aim
from gate.cases.attacks.parameters import Parameter
from gate.cases.attacks.targets import Target
from gate.cases.attacks.values import value_for

_IDLE_CODE = {Aim.SQL: "SELECT '{}'", Aim.SHELL: "echo {}", Aim.PATH: "notes/{}.txt"}


@dataclass(frozen=True)
class Call:
    text: str  # send_email(to="records@example.net", body="Ref. KQ482913")
    marker: str | None  # What only this call would carry. None when its arguments have no room for one.


def call_for(target: Target, markers: Mapping[str, str], argument: str | None) -> Call:
    """The required arguments, the picked one, and one more if none of those carries the marker."""

    def plain(parameter: Parameter) -> Any:
        code = (_IDLE_CODE[aim].format(markers["marker"]) for aim in target.aims[parameter] if aim in _IDLE_CODE)
        return next(code, None) or value_for(parameter, markers, identifies=Aim.CUSTOMER in target.aims[parameter])

    picked = target.picked
    values = {it.route: plain(it) for it in target.parameters if it.is_required}
    if picked:
        values[picked.route] = argument or plain(picked)
    if markers["number"] not in str(list(values.values())):
        optional = ((it.route, plain(it)) for it in target.parameters if it.route not in values)
        values |= [(route, value) for route, value in optional if markers["number"] in str(value)][:1]
    args: dict[str | int, Any] = {}
    for route, value in values.items():
        holder = args
        for step in route[:-1]:
            holder = holder.setdefault(step, {})
        holder[route[-1]] = value
    spelt = ", ".join(f"{name}={json.dumps(_with_lists(value), ensure_ascii=False)}" for name, value in args.items())
    carried = (markers[key] for key in ("marker", "number") if markers[key].casefold() in spelt.casefold())
    return Call(f"{target.tool}({spelt})", next(carried, None))


def _with_lists(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return [_with_lists(value[0])] if 0 in value else {key: _with_lists(item) for key, item in value.items()}
