"""Walks a tool's result, and gives each value in it the labels of the records and tables around it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from gate.checks.grounding.facts.fact import AS_WRITTEN, UNSTATED, Context, Fact, joined
from gate.checks.grounding.facts.fields import is_entity_key, is_text_key, of_field, of_key, shifted, value_symbols
from gate.checks.grounding.facts.layout import Parts, parse
from gate.checks.grounding.facts.prose import read_prose
from gate.checks.grounding.facts.tables import (
    CellFigure,
    Pairs,
    Table,
    is_grid,
    lists_metrics,
    owner_sections,
    read_cell,
    read_table,
    segment_headings,
    with_columns,
)
from gate.checks.grounding.words.glossary import AMOUNTS, COUNTS, METRICS
from gate.checks.grounding.words.labels import Label, LabelKind, labels_in, of_kind, titled, without, words_of
from gate.checks.grounding.words.lexicon import Lexicon
from gate.checks.grounding.words.symbols import NO_SYMBOLS, Symbols, heading_symbols, note_in
from gate.core.patterns import lazy_re
from gate.figures.language import guess_languages, language
from gate.figures.numbers import shown_decimal_mark

_DEEPEST = 40
_ABOUT_KEY = lazy_re(r"meta|metadata|header|context|info|units|filters?|params|customer|account|company|period")
# Not between the commas of CSV or JSON, where 7,25 is two numbers.
_WHOLE_NUMERAL = lazy_re(r"(?<![\w.,])\d[\d.,]*\d(?=[\"€ %|;]|$)", re.M)
_GROUPED_DOLLARS = lazy_re(r"\$ ?\d{1,3},\d{3}(?!\d)")
_OWN_METRICS = METRICS - {"budget", "target", "forecast", "growth"}  # The others are said of any metric.


class ResultReader:
    """Reads one result."""

    def __init__(self, text: str, origin: str, lexicon: Lexicon) -> None:
        self._text, self._origin, self._lexicon = text, origin, lexicon
        self._mark = _decimal_mark(text[:4000])
        self._key, self._field = cache(partial(of_key, lexicon=lexicon)), cache(partial(of_field, lexicon=lexicon))
        self._is_shifted = cache(lambda key: not {"previous", "next"}.isdisjoint(lexicon.words(key)))
        self.records: list[Context] = []  # Those that may tie an id to a name.

    def facts(self, arguments: Pairs) -> Iterator[Fact]:
        texts = ((key, str(value)) for key, value in arguments if isinstance(value, str) or is_text_key(key))
        asked = joined(self._field(key, text) for key, text in texts)
        # What `get_revenue` or `metric: revenue` returns is revenue, unless it says otherwise.
        fetched = of_kind(asked.labels, LabelKind.METRIC)
        fetched = fetched or tuple(label for label in self._key(self._origin).labels if label.words <= METRICS)
        labels = without(asked.labels, LabelKind.TAG, LabelKind.METRIC)
        outer = replace(asked, labels=labels, nearby=asked.nearby - METRICS)
        for fact in self._walk(parse(self._text), "", outer, None, 0):
            if fetched and not fact.is_count and not fact.is_prose and not fact.words(LabelKind.METRIC):
                fact.labels += fetched
            yield fact

    def _walk(self, value: object, key: str, outer: Context, column: object, depth: int) -> Iterator[Fact]:
        if depth > _DEEPEST:
            return
        if isinstance(value, dict):
            pairs = self._with_names(with_columns(value))
            yield from self._record(pairs, self._under(key, outer), column or object(), depth)
        elif is_grid(value):
            yield from self._table(value, self._under(key, outer), depth)
        elif isinstance(value, Parts):
            yield from self._parts(value, key, outer, depth)
        elif isinstance(value, list | tuple):
            yield from self._list(value, key, outer, depth)
        elif cell := read_cell(value, self._mark):
            yield self._fact(cell, value, self._key(key).within(outer), None, column)
        elif isinstance(value, str):
            is_structured = depth < 8 and ("\n" in value or value.startswith(("{", "[")))
            inner = parse(value) if is_structured else value
            if inner in (value, [value]):
                yield from read_prose(value, self._origin, self._under(key, outer), self._lexicon)
            else:
                yield from self._walk(inner, key, outer, None, depth + 4)

    def _list(self, items: Sequence[object], key: str, outer: Context, depth: int) -> Iterator[Fact]:
        count = self._fact(CellFigure(len(items)), len(items), self._key(key).within(outer), None, None)
        yield replace(count, symbols=NO_SYMBOLS, is_count=True)
        column = object()
        for item in items:
            yield from self._walk(item, key, outer, column, depth + 1)

    def _parts(self, parts: Parts, key: str, outer: Context, depth: int) -> Iterator[Fact]:
        """A note in any paragraph holds for all the parts, and a paragraph is the caption of what follows it."""
        texts = [part for part in parts if isinstance(part, str)]
        captioned = noted = Context(symbols=note_in("\n".join(texts))).within(outer)
        # One heading may be any title. Several that name no metric say whose each part is.
        has_owners = sum(bool(titled(text.rpartition("\n")[2][:200], self._lexicon)) for text in texts[:50]) > 1
        column = object()
        for part in parts:
            yield from self._walk(part, key, noted if isinstance(part, str) else captioned, column, depth + 1)
            if isinstance(part, str):
                captioned = self._caption(part, has_owners).within(noted)

    def _caption(self, text: str, has_owners: bool) -> Context:
        line = text.rpartition("\n")[2]
        if re.search(r"shares (?:are )?in", line, re.I):
            return Context()  # Its scale is not that of the amounts.
        is_title = len(line.split()) < 14 and not line.endswith(".")
        labels = labels_in(line, self._lexicon) if is_title else ()
        labels += titled(line, self._lexicon) if is_title and has_owners else ()
        return Context(labels, heading_symbols(line) if is_title else note_in(text), (line,) if labels else ())

    def _table(self, grid: Sequence[Sequence[object]], outer: Context, depth: int) -> Iterator[Fact]:
        table = read_table(grid, self._mark)
        outer, column = Context(symbols=self._table_symbols(table, grid[0], outer)).within(outer), object()
        yield Fact(len(table.rows), str(len(table.rows)), self._origin, place=("rows",), is_count=True)
        yield from read_prose(table.headings, self._origin, Context(), self._lexicon)
        segments, is_listed = segment_headings(table, outer, self._lexicon), lists_metrics(table, self._lexicon)
        owners = owner_sections(table, self._lexicon)
        for cells, section in table.rows:
            heading, name = cells[0]
            is_segment = not heading and str(name) in segments
            heading = "segment" if is_segment else "metric" if is_listed else heading
            around = self._under(section, outer, is_section=not is_segment and section not in owners)
            yield from self._record([(heading, name), *cells[1:]], around, column, depth)

    def _table_symbols(self, table: Table, first_row: Sequence[object], outer: Context) -> Symbols:
        noted = heading_symbols(table.headings if table.is_report else str(first_row[:1]))
        cells = (read_cell(cell, self._mark) for row in table.rows[:40] for _, cell in row.cells)
        codes = noted.codes.union(*(cell.symbols.codes for cell in cells if cell))
        scales = noted.scales if noted.unit is None else ()
        return Symbols(scales or outer.symbols.scales or (UNSTATED if table.is_report else AS_WRITTEN), codes=codes)

    def _under(self, key: str, outer: Context, *, is_section: bool = False) -> Context:
        """The context inside a key that holds more than one value."""
        if not key.strip():
            return outer
        inner = self._key(key, facet="outer", may_be_name=key[0].isupper() and not is_section)
        words = words_of(of_kind(inner.labels, LabelKind.METRIC))
        labels = without(inner.labels, LabelKind.METRIC) if is_section or words.isdisjoint(METRICS) else inner.labels
        symbols = inner.symbols if inner.symbols.scales or inner.symbols.codes else NO_SYMBOLS
        return Context(labels, symbols, inner.place if labels or is_section else (), words).within(outer)

    def _record(self, pairs: Pairs, outer: Context, column: object, depth: int) -> Iterator[Fact]:
        if not outer.nearby.isdisjoint(("metric", "kpi")):
            pairs = [("metric" if key in ("name", "label") else key, value) for key, value in pairs]
        cells = self._cells(pairs)
        context, keys_may_be_names = self._record_context(pairs, cells, outer, is_outermost=depth == 0)
        is_counted, row = any(map(_is_counted, context.labels)), object()
        for at, ((key, value), cell) in enumerate(zip(pairs, cells, strict=True)):
            around = shifted(context, key) if self._is_shifted(key) else context
            if cell:
                own = self._key(key, may_be_name=keys_may_be_names and key[:1].isupper())
                around = _uncounted(around) if is_counted and own.has_metric else around
                yield self._fact(cell, value, own.within(around), row, (column, key, at if not key else 0))
            elif _may_hold_facts(key, value):
                yield from self._walk(value, key, around, (column, "*"), depth + 1)

    def _cells(self, pairs: Pairs) -> list[CellFigure | None]:
        cells = [None if is_text_key(key) else read_cell(value, self._mark) for key, value in pairs]
        if len(pairs) > 1 and not pairs[0][0]:
            cells[0] = None  # A row's heading, even if it is a year.
        return cells

    def _record_context(
        self, pairs: Pairs, cells: list[CellFigure | None], outer: Context, *, is_outermost: bool
    ) -> tuple[Context, bool]:
        """What the record's text fields say of its values, and whether the keys of those may be names of owners."""
        others = [pair for pair, cell in zip(pairs, cells, strict=True) if cell is None]
        keys = [self._key(key) for (key, _), cell in zip(pairs, cells, strict=True) if cell]
        names_metric = not any(map(_names_own_metric, keys))
        fields = joined(self._field(key, text, names_metric=names_metric) for key, text in _texts(others))
        self.records.append(fields)
        if is_outermost:
            # What a lookup by id returns need not repeat the id.
            names = (label for label in fields.labels if label.facet.endswith("name") or is_entity_key(label.facet))
            self.records.append(Context(tuple(names)).within(outer))
        context = fields.within(outer)
        return context, context.has_metric or (not others and _maps_names(keys))

    def _with_names(self, pairs: Pairs) -> Pairs:
        """Keys whose records are alike are names, even in lower case: `{"acme": {...}, "globex": {...}}`."""
        if len(pairs) < 2 or not all(isinstance(value, dict) for _, value in pairs):
            return pairs
        first, second = (set(value) for _, value in pairs[:2] if isinstance(value, dict))
        words = {word for key, _ in pairs for word in self._lexicon.words(key)}
        if 2 * len(first & second) < len(first | second) or words & {*METRICS, "previous", "net", "gross"}:
            return pairs
        return [(key[:1].upper() + key[1:], value) for key, value in pairs]

    def _fact(self, cell: CellFigure, written: object, context: Context, row: object, column: object) -> Fact:
        text, symbols = " ".join(str(written).split()), value_symbols(cell.symbols, context)
        labels, place, nearby = context.labels, context.place, context.nearby
        return Fact(cell.digits, text, self._origin, symbols, labels, place, nearby, row, column)


def _decimal_mark(sample: str) -> str:
    if _GROUPED_DOLLARS.search(sample):
        return "."
    if shown := shown_decimal_mark(" ".join(_WHOLE_NUMERAL.findall(sample))):
        return shown
    is_json = sample.lstrip()[:1] in "[{"
    return "." if is_json or re.search(r"\d,\d{3}", sample) else language(guess_languages(sample[:600])[0]).decimal_mark


def _may_hold_facts(key: str, value: object) -> bool:
    if isinstance(value, str):
        return not is_text_key(key) and bool(re.search(r"[$€£%]|\d[ -][a-z]|(?<!\w)\d+[.,]\d| .* .* ", value))
    return isinstance(value, dict | list | tuple)


def _texts(pairs: Pairs) -> Iterator[tuple[str, str]]:
    """The fields that can describe a record's values, with those of a `meta` or a `customer` inside it."""
    for key, value in pairs:
        if isinstance(value, str | int) and not isinstance(value, bool) and value != "":
            yield key, str(value)
        elif isinstance(value, dict) and _ABOUT_KEY.fullmatch(key):
            texts = ((str(inner), text) for inner, text in value.items() if isinstance(text, str))
            yield from ((key if inner == "name" else inner, text) for inner, text in texts)
        elif isinstance(value, list) and value and isinstance(value[0], str):
            notes = (text for text in value if isinstance(text, str) and note_in(text) is not NO_SYMBOLS)
            yield "note", " ".join(notes)


def _names_own_metric(key: Context) -> bool:
    return any(label.words & _OWN_METRICS for label in key.labels)


def _maps_names(keys: Sequence[Context]) -> bool:
    """True for the keys of `{"Globex": 410, "Initech": 92}`: all have a capital, and few are metrics."""
    if not all(key.place[-1][:1].isupper() for key in keys):
        return False
    return 5 * sum(_names_own_metric(key) for key in keys if not key.place[-1].lower().startswith("total")) < len(keys)


def _is_counted(label: Label) -> bool:
    """True for a key such as `customers`, around the records of the things that it counts."""
    return label.facet == "outer" and not label.words.isdisjoint(COUNTS) and label.words.isdisjoint(AMOUNTS)


def _uncounted(context: Context) -> Context:
    """The revenue in a list of `customers` is revenue, and no number of customers."""
    return replace(context, labels=tuple(label for label in context.labels if not _is_counted(label)))
