"""An answer often gives its result more than once: bare and then with a unit, exact and then rounded."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from gate.figures.claims import Claim
from gate.figures.conclusion import is_denied
from gate.figures.figure import Figure, Unit


def completed(claims: list[Claim]) -> list[Claim]:
    """Gives the bare result of a sum the scale and unit with which the answer goes on to restate it."""
    done, restated = [], dict[Decimal, Figure]()
    for claim in reversed(claims):
        figure = claim.figure
        if figure.scale > 1 or figure.unit is Unit.PERCENT:
            if not is_denied(claim):
                restated[abs(figure.digits)] = figure
        elif full := restated.get(abs(figure.digits)):
            figure = replace(figure, scale=full.scale, precision=full.precision, unit=full.unit, money=full.money)
        done.append(replace(claim, figure=figure))
    return done[::-1]


def conversions(bare: Claim, claims: list[Claim]) -> Iterator[Claim]:
    """The later claims that move a bare figure's point: a table's cell into millions, or a fraction into percent."""
    is_fraction = bare.figure.unit is Unit.NUMBER and abs(bare.figure.digits) < 1
    for claim in claims[claims.index(bare) + 1 :] if bare.figure.scale == 1 else ():
        has_unit = claim.figure.scale > 1 or (is_fraction and claim.figure.unit is Unit.PERCENT)
        if has_unit and _digits(claim.figure) == _digits(bare.figure) and not is_denied(claim):
            yield claim


def is_rounding(rough: Figure, exact: Figure) -> bool:
    """Whether one says the same as the other in fewer digits."""
    is_alike = (rough.unit is Unit.PERCENT) == (exact.unit is Unit.PERCENT)
    return is_alike and exact.precision < rough.precision and rough.rounds(exact.amount)


def _digits(figure: Figure) -> tuple[int, ...]:
    return figure.digits.normalize().as_tuple().digits
