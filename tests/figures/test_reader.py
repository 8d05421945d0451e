import subprocess
import sys
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gate import read_figures
from gate.figures.figure import Unit


def seen(text, lang="en"):
    return [(f.value, "%" if f.unit is Unit.PERCENT else f.currency) for f in read_figures(text, lang)]


@pytest.mark.parametrize(
    ("text", "value", "mark"),
    [
        ("$410.08", 410.08, "USD"),
        ("$410.08 million", 410_080_000, "USD"),
        ("It was **$410.08** million.", 410_080_000, "USD"),
        ("It was *$410.08* million.", 410_080_000, "USD"),
        ("It was _$410.08_ million.", 410_080_000, "USD"),
        ("$410.08\u00a0Million", 410_080_000, "USD"),
        (r"\$1{,}200 \text{ million}", 1.2e9, "USD"),
        ("＄４１０", 410, "USD"),
        ("$1.28M", 1_280_000, "USD"),
        ("$5 MM", 5e6, "USD"),
        ("£3bn", 3e9, "GBP"),
        ("€12k", 12_000, "EUR"),
        ("12 k€", 12_000, "EUR"),
        ("a $5-million deal", 5e6, "USD"),
        ("a $5 t-shirt", 5, "USD"),
        ("a $5 fee", 5, "USD"),
        ("USD115.5", 115.5, "USD"),
        ("410.08 usd", 410.08, "USD"),
        ("30 MEUR", 30e6, "EUR"),
        ("CHF 1'250.50", 1250.5, "CHF"),
        ("CA$5", 5, "CAD"),
        ("$5 (CAD)", 5, "CAD"),
        ("$5 MXN", 5, "MXN"),
        ("5 Australian dollars", 5, "AUD"),
        ("5 million U.S. dollars", 5e6, "USD"),
        ("20 francs", 20, "franc"),
        ("₹12,34,567", 1_234_567, "INR"),
        ("Rs. 2 crore", 2e7, "INR"),
        ("₦500", 500, "NGN"),
        ("1.234.567,89 €", 1_234_567.89, "EUR"),
        ("1 234,50 €", 1234.5, "EUR"),
        ("50 cents", 0.5, "cent"),
        ("$.50", 0.5, "USD"),
        ("3 dollars and 50 cents", 3.5, "USD"),
        ("four hundred and ten dollars and eight cents", 410.08, "USD"),
        ("two million three hundred thousand euros", 2_300_000, "EUR"),
        ("half a million dollars", 500_000, "USD"),
        ("one and a half billion", 1.5e9, None),
        ("three point five percent", 3.5, "%"),
        ("a hundred and twenty-one", 121, None),
        ("-$5", -5, "USD"),
        ("$-5", -5, "USD"),
        ("−5.2%", -5.2, "%"),
        ("- $5", 5, "USD"),
        ("$(1,234)", -1234, "USD"),
        ("$(1.2) million", -1.2e6, "USD"),
        ("Net income was ($1,234)", -1234, "USD"),
        ("Sales ($1,234) rose", 1234, "USD"),
        ("(3.2)%", -3.2, "%"),
        ("25 bps", 0.25, "%"),
        ("$5²", 5, "USD"),
        ("1.2e6", 1.2e6, None),
        ("ALL 5 tests", 5, None),
        ("3 won the prize", 3, None),
        ("20 pounds of flour", 20, None),
        ("5 miles", 5, None),
        ("a 5m cable", 5, None),
        ("$2019", 2019, "USD"),
        ("We sold 2000 units", 2000, None),
        ("In March 12 million came", 12e6, None),
        ("Revenue (in millions): $410", 410e6, "USD"),
        ("It was 410 (in thousands of euros).", 410e3, "EUR"),
    ],
)
def test_english(text, value, mark):
    assert seen(text) == [(value, mark)]


@pytest.mark.parametrize(
    ("text", "value", "mark"),
    [
        ("1.234 €", 1234, "EUR"),
        ("1,234 €", 1.234, "EUR"),
        ("$1,234", 1234, "USD"),
        ("$1,234.50 MXN", 1234.5, "MXN"),
        ("1,5 mil millones de dólares", 1.5e9, "USD"),
        ("2 billones de euros", 2e12, "EUR"),
        ("20.000 millones de pesos mexicanos", 2e10, "MXN"),
        ("5 do\u0301lares", 5, "USD"),
        ("3,2 M€", 3.2e6, "EUR"),
        ("45 mdp", 45e6, "peso"),
        ("S/ 250", 250, "PEN"),
        ("1 millón 200 mil pesos", 1.2e6, "peso"),
        ("dos mil quinientos millones de euros", 2.5e9, "EUR"),
        ("dos millones trescientos mil", 2.3e6, None),
        ("un millón y medio de euros", 1.5e6, "EUR"),
        ("mil euros", 1000, "EUR"),
        ("treinta y cinco por ciento", 35, "%"),
        ("tres euros con cincuenta", 3.5, "EUR"),
        ("12,5 %", 12.5, "%"),
    ],
)
def test_spanish(text, value, mark):
    assert seen(text, "es") == [(value, mark)]


def test_a_region_or_the_text_itself_settles_the_decimal_mark():
    assert seen("1,234 clientes", "es-MX") == [(1234, None)]
    assert seen("1,234 clientes, un 2.5% más", "es") == [(1234, None), (2.5, "%")]


@pytest.mark.parametrize(
    "text",
    [
        "In 2023, and in FY24, Q3 2024 and 2019-2020 (2021)",
        "On March 5, 2024, 5 March, 2024-03-05 and 3/5/2024 at 10:30 or 5 pm",
        "el 5 de marzo de 2024",
        "1. First\n2) Second [3]",
        "Ticket 812, #44, INV-2024-001, SKU A100, order no. 55 and 007",
        "v1.2.3 at 10.0.0.1, https://example.com/5 and user5@example.com",
        "Call 555-123-4567 about the 3rd one in the 10-K",
        "millions of dollars",
    ],
)
def test_lookalikes_are_not_figures(text):
    assert seen(text) == []


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("$5-6 million", [(5e6, "USD"), (6e6, "USD")]),
        ("$5–$6M", [(5e6, "USD"), (6e6, "USD")]),
        ("between 3 and 4%", [(3, "%"), (4, "%")]),
        ("from 5 to 6 million euros", [(5e6, "EUR"), (6e6, "EUR")]),
        ("$500 to $2 million", [(500, "USD"), (2e6, "USD")]),
        ("up 5% to $6 million", [(5, "%"), (6e6, "USD")]),
        ("$5 and 32 more", [(5, "USD"), (32, None)]),
        ("in 2019 $30", [(30, "USD")]),
        ("5 € 6 €", [(5, "EUR"), (6, "EUR")]),
        ("USD 5 EUR 6", [(5, "USD"), (6, "EUR")]),
    ],
)
def test_neighbours(text, figures):
    assert seen(text) == figures


def test_a_table_takes_scale_and_unit_from_its_headings():
    table = "| Year | Sales ($M) | Margin % | Staff |\n|---|---|---|---|\n| 2023 | (1.5) | 12 | 40 |"
    assert seen(table) == [(-1.5e6, "USD"), (12, "%"), (40, None)]
    assert seen("In thousands of euros:\n\n| Sales | 7 |\n\nWe have 3 shops.") == [(7000, "EUR"), (3, None)]


def test_a_figure_keeps_how_it_was_written():
    text = "**Café** took $1.28M."
    (figure,) = read_figures(text)
    assert text[figure.start : figure.end] == figure.text == "$1.28M"
    assert (figure.digits, figure.scale, figure.precision) == (Decimal("1.28"), 10**6, 10**4)
    assert {"USD", "CAD", "MXN"} <= figure.money.codes


def test_an_unknown_language_is_refused():
    with pytest.raises(ValueError, match="'french' is not a known locale"):
        read_figures("5", "french")


PIECES = [*"0159 ,.-()$€%|\n*MkſİK٣", "million", "mil ", " and ", "two ", "USD", " to ", "(in millions)", "half ", "e9"]


@settings(deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.characters()).map("".join), st.sampled_from(["en", "es"]))
def test_any_text_gives_ordered_spans(text, lang):
    end = 0
    for figure in read_figures(text, lang):
        assert end <= figure.start < figure.end
        end = figure.end


def test_importing_loads_nothing_heavy():
    code = "import sys, gate; a = set(sys.modules); import gate.checks.registry; b = set(sys.modules);"
    code += "print(a & {'regex', 'pydantic'} | b & {'babel', 'jsonschema'})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
