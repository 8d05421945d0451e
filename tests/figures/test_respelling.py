from datetime import date

import pytest
from babel.dates import format_date
from babel.numbers import format_compact_decimal, format_currency

from gate.figures.dates import read_dates
from gate.figures.language import guess_languages
from gate.figures.reader import read_figures, readable

LOCALES = ["fr", "de", "de-CH", "pt", "pt-PT", "it", "nl", "ja", "zh", "zh-Hant", "ko", "ru", "ar", "hi", "tr", "fi"]


@pytest.mark.parametrize("lang", LOCALES)
def test_what_cldr_writes_is_read_back(lang):
    locale = lang.replace("-", "_")
    for value in (1_280_000, 1_280_000_000, 2_000_000_000_000):
        written = format_compact_decimal(value, format_type="long", fraction_digits=4, locale=locale)
        assert [figure.value for figure in read_figures(written, lang)] == [value], written
    for format_type in ("standard", "name"):
        [figure] = read_figures(format_currency(1284500.5, "EUR", locale=locale, format_type=format_type), lang)
        assert (figure.value, figure.currency) == (1284500.5, "EUR")
    for width in ("long", "medium"):
        written = format_date(date(2027, 3, 1), width, locale)
        assert [it.readings for it in read_dates(readable(written, lang).text)] == [((2027, 1, 3, 1),)], written
        assert read_figures(written, lang) == []


@pytest.mark.parametrize(
    ("text", "written", "value", "currency"),
    [
        ("Umsatz: 2 Billionen", "2 Billionen", 2e12, None),
        ("Es ist am 15.03. bei 1,28 Mrd. Euro.", "1,28 Mrd. Euro", 1.28e9, "EUR"),
        ("Il est de 2 billions d'euros au 3e trimestre.", "2 billions d'euros", 2e12, "EUR"),
        ("Le 1er mars, il est de 5,6 Md€.", "5,6 Md€", 5.6e9, "EUR"),
        ("Le total (en millions d'euros) est de 410,5.", "410,5", 410.5e6, "EUR"),
        ("Foi de 1,28 mil milhões de dólares.", "1,28 mil milhões de dólares", 1.28e9, "USD"),
        ("Foi de 1 milhão e 200 mil reais.", "1 milhão e 200 mil reais", 1.2e6, "BRL"),
        ("3月1日の売上は1億2,800万円です。", "1億2,800万円", 1.28e8, "JPY"),
        ("売上は128万4500ドルです。", "128万4500ドル", 1284500, "USD"),
        ("万一の場合、百二十八万円です。", "百二十八万円", 1.28e6, "JPY"),
        ("増減はマイナス5万円です。", "マイナス5万円", -5e4, "JPY"),
        ("Il est de 2 millions et demi d'euros.", "2 millions et demi d'euros", 2.5e6, "EUR"),
        ("1. März 2027: 1.500 €", "1.500 €", 1500, "EUR"),
        ("好的，1.2万亿元。", "1.2万亿元", 1.2e12, "CNY"),
        ("매출은 3억 5천만 원입니다.", "3억 5천만 원", 3.5e8, "KRW"),
        ("모두 3종류입니다.", "3", 3, None),
        ("بلغت ١٫٢٨ مليون دولار", "١٫٢٨ مليون دولار", 1.28e6, "USD"),
        ("राजस्व 12.5 लाख रुपए था", "12.5 लाख रुपए", 1.25e6, "INR"),
        ("Liikevaihto oli 1,28 miljardia euroa", "1,28 miljardia euroa", 1.28e9, "EUR"),
        ("It was 2 billion dollars.", "2 billion dollars", 2e9, "USD"),
    ],
)
def test_an_amount_is_read_in_the_language_that_its_text_shows(text, written, value, currency):
    [figure] = read_figures(text, guess_languages(text)[0])
    assert (figure.text, text[figure.start : figure.end]) == (written, written)
    assert (figure.value, figure.currency) == (value, currency)


def test_a_noun_keeps_every_currency_that_it_can_mean():
    assert {"USD", "CAD"} <= read_figures("5 ドル", "ja")[0].money.codes
    assert read_figures("5 dollars canadiens", "fr")[0].money.codes == {"CAD"}


def test_the_start_of_a_change_takes_the_scale_of_its_end():
    assert [it.value for it in read_figures("von 1,3 auf 1,1 Millionen", "de")] == [1.3e6, 1.1e6]


@pytest.mark.parametrize(("text", "lang"), [("12 pour cent", "fr"), ("百分之12", "zh"), ("%12", "tr"), ("١٢٪", "ar")])
def test_percentages(text, lang):
    assert [(it.value, it.unit) for it in read_figures(text, lang)] == [(12, "percent")]
