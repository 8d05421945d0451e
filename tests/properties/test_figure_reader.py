"""A figure that is written in an ordinary way reads back as itself."""

from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from gate import read_figures
from gate.checks.exact import GivesFigure
from gate.core.trace import Step, StepKind, Trace
from tests.properties.seeded import SEEDED

CENTS = st.integers(1, 10**13).map(lambda cents: Decimal(cents).scaleb(-2))
MONEY = st.sampled_from(
    [
        ("${}", "USD"),
        ("US${}", "USD"),
        ("USD {}", "USD"),
        ("{} dollars", "USD"),
        ("€{}", "EUR"),
        ("{} EUR", "EUR"),
        ("£{}", "GBP"),
    ]
)
SCALES = st.sampled_from(
    [("", 1), (" thousand", 10**3), ("k", 10**3), (" million", 10**6), ("M", 10**6), ("bn", 10**9)]
)
FRAMES = st.sampled_from(["{}", "Revenue was {}.", "It was **{}**, in Q3 2026.", "| Globex | {} |", "- Total: {}\n"])


def read(text, lang="en"):
    return [(figure.amount, figure.currency) for figure in read_figures(text, lang)]


def holds(value, answer):
    trace = Trace(steps=(Step(kind=StepKind.USER, text="What was the revenue?"), Step(kind=StepKind.SAY, text=answer)))
    return not list(GivesFigure.model_validate({"value": value, "currency": "USD"}).findings(trace))


@SEEDED
@given(CENTS, MONEY, SCALES, FRAMES, st.sampled_from([",", ""]))
def test_english_money_reads_back(amount, money, scale, frame, groups):
    written = money[0].format(f"{amount:{groups}f}{scale[0]}")
    assert read(frame.format(written)) == [(amount * scale[1], money[1])]


@SEEDED
@given(CENTS, st.sampled_from([".", " ", "\xa0", "\u202f", ""]), st.sampled_from([" €", " euros", " EUR"]))
def test_spanish_money_reads_back(amount, group, unit):
    written = f"{amount:,f}".translate({ord(","): group, ord("."): ","})
    assert read(f"Los ingresos fueron de {written}{unit}.", "es") == [(amount, "EUR")]


@SEEDED
@given(st.lists(CENTS, min_size=1, max_size=5), st.sampled_from([", ", "; ", "\n", ". Then ", " | "]))
def test_neighbours_do_not_run_together(amounts, between):
    assert read(between.join(f"${amount:,f}" for amount in amounts)) == [(amount, "USD") for amount in amounts]


@SEEDED
@given(st.integers(10**6, 10**9 - 1), st.integers(1, 3), FRAMES)
def test_honest_rounding_holds_and_another_scale_or_amount_does_not(value, places, frame):
    digits = round(Decimal(value) / 10**6, places)
    assert holds(value, frame.format(f"${digits} million"))
    assert not holds(value, frame.format(f"${digits} billion"))
    assert not holds(value, frame.format(f"${digits + Decimal(2).scaleb(-places)} million"))
    assert not holds(value, frame.format(f"€{digits} million"))
