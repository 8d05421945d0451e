"""Walks a tool's result, and gives each value in it the labels of the records and tables around it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from gate.checks.grounding.cells import CellFigure, read_cell
from gate.checks.grounding.context import (
    Context,
    is_counted,
    is_entity_key,
    is_per_unit,
    is_period_key,
    joined,
    key_words,
    of_field,
    of_key,
    shifted,
    uncounted,
)
from gate.checks.grounding.fact import NO_SYMBOLS, Fact, LabelKind, Symbols
from gate.checks.grounding.glossary import AMOUNTS
from gate.checks.grounding.layout import Parts, parse
from gate.checks.grounding.lexicon import METRICS, Lexicon
from gate.checks.grounding.names import titled
from gate.checks.grounding.prose import labels_in, read_prose
from gate.checks.grounding.segments import lists_metrics, owner_sections, segment_headings
from gate.checks.grounding.symbols import heading_symbols, note_in
from gate.checks.grounding.tables import read_table
from gate.core.patterns import lazy_re
from gate.figures.figure import Unit
from gate.figures.language import guess_languages
from gate.figures.numerals import shown_decimal_mark

_DEEPEST = 40
_NO_VALUE_KEY = lazy_re(r"(?:\w+ )?(?:id|zip|phone|sku|scale)")
_ABOUT_KEY = lazy_re(r"meta|metadata|header|context|info|units|filters?|params|customer|account|company|period")
# Not between the commas of CSV or JSON, where 7,25 is two numbers.
_WHOLE_NUMERAL = lazy_re(r"(?<![\w.,])\d[\d.,]*\d(?=[\"€ %|;]|$)", re.M)
_GROUPED_DOLLARS = lazy_re(r"\$ ?\d{1,3},\d{3}(?!\d)")
_COLUMNS_KEY = lazy_re(r"columns|headers?|fields|cols|columnas")
UNSTATED = (1.0, 1e3, 1e6)  # The scales that a report's table may have, when nothing says.
AS_WRITTEN = (1.0,)  # Those of any other table, unless another result has a note.
_OWN_METRICS = METRICS - {"budget", "target", "forecast", "growth"}  # The others are said of any metric.
_Pairs = Sequence[tuple[str, object]]


class Reader:
    """Reads one result."""

    def __init__(self, text: str, origin: str, lexicon: Lexicon) -> None:
        self._text, self._origin, self._lexicon = text, origin, lexicon
        sample = text[:4000]
        is_json = sample.lstrip()[:1] in "[{"
        shown = shown_decimal_mark(" ".join(_WHOLE_NUMERAL.findall(sample)))
        is_spanish = not is_json and guess_languages(sample[:600])[0] == "es" and not re.search(r"\d,\d{3}", sample)
        self._mark = "." if _GROUPED_DOLLARS.search(sample) else shown or ("," if is_spanish else ".")
        self._key, self._field = cache(partial(of_key, lexicon=lexicon)), cache(partial(of_field, lexicon=lexicon))
        self._is_text_key = cache(lambda key: is_period_key(key) or bool(_NO_VALUE_KEY.fullmatch(key_words(key))))
        self._is_shifted = cache(lambda key: not {"previous", "next"}.isdisjoint(lexicon.words(key)))
        self.records: list[Context] = []  # Those that may tie an id to a name.

    def facts(self, arguments: _Pairs) -> Iterator[Fact]:
        asked = joined(
            self._field(key, str(value)) for key, value in arguments if isinstance(value, str) or self._is_text_key(key)
        )
        # What `get_revenue` or `metric: revenue` returns is revenue, unless it says otherwise.
        fetched = tuple(label for label in asked.labels if label.kind is LabelKind.METRIC)
        fetched = fetched or tuple(label for label in self._key(self._origin).labels if label.words <= METRICS)
        labels = tuple(label for label in asked.labels if label.kind not in (LabelKind.TAG, LabelKind.METRIC))
        outer = replace(asked, labels=labels, nearby=asked.nearby - METRICS)
        for fact in self._walk(parse(self._text), "", outer, None, 0):
            if fetched and not fact.is_count and not fact.is_prose and not fact.words(LabelKind.METRIC):
                fact.labels += fetched
            yield fact

    def _walk(self, value: object, key: str, outer: Context, column: object, depth: int) -> Iterator[Fact]:
        if depth > _DEEPEST:
            return
        if isinstance(value, dict):
            yield from self._record(
                self._with_names(_with_columns(value)), self._under(key, outer), column or object(), depth
            )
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
        if len(items) > 1 and all(isinstance(item, list | tuple) for item in items) and _is_flat(items):
            yield from self._table(items, self._under(key, outer), depth)  # type: ignore[arg-type]
            return
        if not isinstance(items, Parts):
            count = self._fact(CellFigure(len(items)), len(items), self._key(key).within(outer), None, None)
            yield replace(count, symbols=NO_SYMBOLS, is_count=True)
        noted = _noted(items, outer) if isinstance(items, Parts) else outer
        column, inner = object(), noted
        lines = [item.rpartition("\n")[2] for item in items if isinstance(item, str) and isinstance(items, Parts)]
        # One heading may be any title. Several that name no metric say whose each part is.
        has_owners = sum(bool(titled(line[:200], self._lexicon)) for line in lines[:50]) > 1
        for item in items:
            yield from self._walk(item, key, noted if isinstance(item, str) else inner, column, depth + 1)
            if isinstance(items, Parts) and isinstance(item, str):
                inner = self._caption(item, has_owners).within(noted)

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
        noted = heading_symbols(table.headings) if table.is_report else heading_symbols(str(grid[0][:1]))
        signs = (read_cell(cell, self._mark) for row in table.rows[:40] for _, cell in row.cells)
        codes = noted.codes.union(*(cell.symbols.codes for cell in signs if cell))
        scales = noted.scales if noted.unit is None else ()
        symbols = Symbols(scales or outer.symbols.scales or (UNSTATED if table.is_report else AS_WRITTEN), codes=codes)
        outer, column = Context(symbols=symbols).within(outer), object()
        yield Fact(len(table.rows), str(len(table.rows)), self._origin, place=("rows",), is_count=True)
        yield from read_prose(table.headings, self._origin, Context(), self._lexicon)
        segments, is_listed = segment_headings(table, outer, self._lexicon), lists_metrics(table, self._lexicon)
        owners = owner_sections(table, self._lexicon)
        for cells, section in table.rows:
            is_segment = not cells[0][0] and str(cells[0][1]) in segments
            pairs = (
                [("segment" if is_segment else "metric", cells[0][1]), *cells[1:]] if is_segment or is_listed else cells
            )
            around = self._under(section, outer, is_section=not is_segment and section not in owners)
            yield from self._record(pairs, around, column, depth)

    def _under(self, key: str, outer: Context, *, is_section: bool = False) -> Context:
        """The context inside a key that holds more than one value."""
        if not key.strip():
            return outer
        inner = self._key(key, facet="outer", may_be_name=key[0].isupper() and not is_section)
        words = frozenset().union(*(label.words for label in inner.labels if label.kind is LabelKind.METRIC))
        labels = inner.labels
        if is_section or words.isdisjoint(METRICS):
            labels = tuple(label for label in labels if label.kind is not LabelKind.METRIC)
        symbols = inner.symbols if inner.symbols.scales or inner.symbols.codes else NO_SYMBOLS
        return Context(labels, symbols, inner.place if labels or is_section else (), words).within(outer)

    def _record(self, pairs: _Pairs, outer: Context, column: object, depth: int) -> Iterator[Fact]:
        if not outer.nearby.isdisjoint(("metric", "kpi")):
            pairs = [("metric" if key in ("name", "label") else key, value) for key, value in pairs]
        cells = [None if self._is_text_key(key) else read_cell(value, self._mark) for key, value in pairs]
        if len(pairs) > 1 and not pairs[0][0]:
            cells[0] = None  # A row's heading, even if it is a year.
        others = [pair for pair, cell in zip(pairs, cells, strict=True) if cell is None]
        keys = [self._key(key) for (key, _), cell in zip(pairs, cells, strict=True) if cell]
        names_metric = all(label.words.isdisjoint(_OWN_METRICS) for each in keys for label in each.labels)
        fields = joined(self._field(key, text, names_metric=names_metric) for key, text in _texts(others))
        context, row = fields.within(outer), object()
        self.records.append(fields)
        if depth == 0:
            # What a lookup by id returns need not repeat the id.
            names = (label for label in fields.labels if label.facet.endswith("name") or is_entity_key(label.facet))
            self.records.append(Context(tuple(names)).within(outer))
        has_metric = context.has_metric
        # A mapping from names to values: {"Globex": 410, "Initech": 92}.
        has_metric |= not others and all(key[:1].isupper() for key, _ in pairs) and not _lists_metrics(keys)
        is_listed = any(map(is_counted, context.labels))
        for at, ((key, value), cell) in enumerate(zip(pairs, cells, strict=True)):
            around = shifted(context, key) if self._is_shifted(key) else context
            if cell:
                own = self._key(key, may_be_name=has_metric and key[:1].isupper())
                around = uncounted(around) if is_listed and own.has_metric else around
                yield self._fact(cell, value, own.within(around), row, (column, key, at if not key else 0))
            elif isinstance(value, dict | list | tuple) or (isinstance(value, str) and self._has_prose(key, value)):
                yield from self._walk(value, key, around, (column, "*"), depth + 1)

    def _with_names(self, pairs: _Pairs) -> _Pairs:
        """Keys whose records are alike are names, even in lower case: `{"acme": {...}, "globex": {...}}`."""
        if len(pairs) < 2 or not all(isinstance(value, dict) for _, value in pairs):
            return pairs
        first, second = (set(value) for _, value in pairs[:2] if isinstance(value, dict))
        words = {word for key, _ in pairs for word in self._lexicon.words(key)}
        if 2 * len(first & second) < len(first | second) or words & {*METRICS, "previous", "net", "gross"}:
            return pairs
        return [(key[:1].upper() + key[1:], value) for key, value in pairs]

    def _has_prose(self, key: str, value: str) -> bool:
        return not self._is_text_key(key) and bool(re.search(r"[$€£%]|\d[ -][a-z]|(?<!\w)\d+[.,]\d| .* .* ", value))

    def _fact(self, cell: CellFigure, written: object, context: Context, row: object, column: object) -> Fact:
        symbols = context.symbols if cell.symbols is NO_SYMBOLS else cell.symbols.over(context.symbols)
        if cell.symbols.codes and context.symbols.unit is Unit.PERCENT:
            symbols = cell.symbols
        if symbols.scales and min(symbols.scales) > 1 and not cell.symbols.scales and is_per_unit(context):
            symbols = replace(symbols, scales=(*symbols.scales, 1))
        if symbols.measure and not cell.symbols.scales and not cell.symbols.codes and symbols.codes:
            symbols = replace(symbols, scales=(1, *symbols.scales))  # Days are not in thousands of euros.
        if symbols.measure and cell.symbols.codes:
            symbols = replace(symbols, measure=None)
        if symbols.unit is Unit.NUMBER and (cell.symbols.codes or not context.nearby.isdisjoint(AMOUNTS)):
            symbols = replace(symbols, unit=None)  # "Licences" under "Revenue" is no count.
        if symbols.scales is UNSTATED and cell.symbols.scales:
            symbols = cell.symbols
        text = " ".join(str(written).split())
        return Fact(
            cell.digits, text, self._origin, symbols, context.labels, context.place, context.nearby, row, column
        )


def _lists_metrics(keys: Sequence[Context]) -> bool:
    parts = (key for key in keys if not key.place[-1].lower().startswith("total"))
    return 5 * sum(any(label.words & _OWN_METRICS for label in key.labels) for key in parts) >= len(keys)


def _is_flat(rows: Sequence[object]) -> bool:
    return not any(isinstance(cell, dict | list) for row in rows if isinstance(row, list) for cell in row)


def _with_columns(record: dict[object, object]) -> _Pairs:
    """Puts the `columns` of a query's result on top of its `rows`."""
    pairs = [(str(key), value) for key, value in record.items()]
    lists = [(key, value) for key, value in pairs if isinstance(value, list) and value]
    names = next((value for key, value in lists if _COLUMNS_KEY.fullmatch(key)), None)
    if names is None:
        return _zipped(pairs, lists)
    names = [name.get("name") if isinstance(name, dict) else name for name in names]
    grids = {key: [names, *value] for key, value in lists if isinstance(value[0], list)}
    return [(key, grids.get(key, value)) for key, value in pairs]


def _zipped(pairs: _Pairs, lists: Sequence[tuple[str, list[object]]]) -> _Pairs:
    """Makes records of lists that run side by side: `{"months": [...], "revenue": [...]}`."""
    series = {key: value for key, value in lists if len(value) == len(lists[0][1]) and _is_flat([value])}
    names = {key: key.removesuffix("s") if is_period_key(key.removesuffix("s")) else key for key in series}
    has_labels = any(isinstance(value[0], str) or is_period_key(names[key]) for key, value in series.items())
    if len(series) < 2 or not has_labels or not any(isinstance(value[0], int | float) for value in series.values()):
        return pairs
    rows = [dict(zip(names.values(), row, strict=True)) for row in zip(*series.values(), strict=True)]
    return [*(pair for pair in pairs if pair[0] not in series), ("", rows)]


def _texts(pairs: _Pairs) -> Iterator[tuple[str, str]]:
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


def _noted(parts: Parts, outer: Context) -> Context:
    return Context(symbols=note_in("\n".join(part for part in parts if isinstance(part, str)))).within(outer)
