"""Reads the facts in running text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from gate.checks.grounding.facts.fact import Context, Fact
from gate.checks.grounding.words.glossary import BALANCES, BASES, OPPOSITES, TAKINGS
from gate.checks.grounding.words.labels import (
    Label,
    LabelKind,
    labels_in,
    metric,
    of_kind,
    owners,
    segments,
    split_periods,
    without,
    words_of,
)
from gate.checks.grounding.words.lexicon import Lexicon
from gate.checks.grounding.words.passages import Passage, read_passages
from gate.checks.grounding.words.symbols import NO_SYMBOLS, Symbols, shown_symbols
from gate.core.patterns import lazy_re
from gate.figures.figure import Unit
from gate.figures.language import guess_languages
from gate.figures.reader import read_figures
from gate.text.folding import Unformatted

_MOST_SEARCHED = 4000
_FEW = 12  # Up to here, a whole number before a word counts something.
_NOUN = lazy_re(r"[ -][A-Za-z]")
_NAMED = lazy_re(r"\b((?:[A-Za-z]+ )?[A-Za-z]+) (?:of|was|were|is|totall?ed|(?:es|fue|fueron) de) $")
_TELLING = BALANCES.union(TAKINGS, *OPPOSITES)
_MAY_HAVE_FIGURE = lazy_re(
    r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty|hundred|thousand|[mb]illion"
    r"|dos|tres|cuatro|cinco|seis|siete|ocho|nueve|diez|doce|quince|veint\w+|\w+nta|\w*cien\w*|mil|mill[oó]n\w*)\b",
    re.I,
)


def read_prose(text: str, origin: str, outer: Context, lexicon: Lexicon) -> Iterator[Fact]:
    if not _MAY_HAVE_FIGURE.search(text):
        return
    if any(label.facet == "day" for label in outer.labels):
        # The day on which a note was written is not the period that it speaks of.
        dates = words_of(of_kind(outer.labels, LabelKind.PERIOD))
        outer = replace(outer, labels=without(outer.labels, LabelKind.PERIOD), nearby=outer.nearby | dates)
    # A name that one sentence shows to be an owner is one in the others too.
    has_several = ". " in text or "\n" in text
    opening = split_periods(Unformatted.of(text[:_MOST_SEARCHED]).text)[1] if has_several else ""
    parts = set(segments(opening, lexicon))
    names, row = {*owners(opening, lexicon), *parts}, object()
    for passage in _passages(text):
        figure, shown = passage.figure, shown_symbols(passage.figure, passage.rest)
        noted = (1, *outer.symbols.scales)
        symbols = Symbols(shown.scales or noted, shown.unit, shown.codes or outer.symbols.codes, shown.measure)
        if (
            shown == NO_SYMBOLS
            and figure.value in range(_FEW + 1)
            and figure.precision == 1
            and _NOUN.match(passage.rest)
        ):
            symbols = Symbols((1,), Unit.NUMBER)
        context = _context(passage, lexicon, names, parts).within(outer)
        digits = float(abs(figure.digits)) * (passage.direction or 1)
        place = (*outer.place, f"“{(passage.before[-40:] + figure.text + passage.after[:20]).strip(' ,;')}”")
        yield Fact(digits, figure.text, origin, symbols, context.labels, place, context.nearby, row, is_prose=True)


def _passages(text: str) -> Iterable[Passage]:
    """One for each value that a figure can have, in any language that the text may be in."""
    passages: dict[object, Passage] = {}
    for lang in guess_languages(text):
        for passage in read_passages(text, read_figures(text, lang)):
            passages.setdefault((passage.figure.start, passage.figure.amount), passage)
    return passages.values()


def _context(passage: Passage, lexicon: Lexicon, names: set[Label], parts: set[Label]) -> Context:
    """`names` are the owners that the whole text has, and `parts` those of them that are a firm's segments."""
    around = (passage.lead, passage.rest) if passage.turn else (passage.before, passage.after)
    nearby = frozenset(lexicon.words(" ".join(around)))
    labels = tuple(_labels(passage, lexicon, names))
    if part := [name for name in parts if name.words <= nearby]:
        labels = (*without(labels, LabelKind.ENTITY), *part)
    nearby |= words_of(name for name in owners(passage.lead, lexicon, ()) if name in labels)
    return Context((*labels, *_phrase(passage, lexicon, labels)), nearby=nearby)


def _labels(passage: Passage, lexicon: Lexicon, names: set[Label]) -> Iterator[Label]:
    """Each facet comes from the nearest words that name it. Only an owner carries over from another sentence."""
    if passage.turn:
        yield from labels_in(f"{passage.lead} ; {passage.rest}", lexicon)
        return
    is_other_time = passage.is_apart or "previous" in lexicon.words(passage.clause)
    named: set[str] = set()
    for depth, scope in enumerate((passage.clause, *passage.outer)):
        labels = [label for label in _with_names(scope, lexicon, names) if label.facet not in named]
        named.update(label.facet for label in labels)
        for label in labels:
            is_carried = label.facet != "basis" and not (is_other_time and label.kind is LabelKind.PERIOD)
            if depth == 0 or (depth == 1 and is_carried) or label.kind is LabelKind.ENTITY:
                yield label


def _with_names(text: str, lexicon: Lexicon, names: set[Label]) -> tuple[Label, ...]:
    labels = labels_in(text, lexicon)
    if not names or of_kind(labels, LabelKind.ENTITY):
        return labels
    capitalised = set(lexicon.capitalised(text))
    return (*labels, *sorted((name for name in names if name.words <= capitalised), key=lambda it: sorted(it.words)))


def _phrase(passage: Passage, lexicon: Lexicon, labels: tuple[Label, ...]) -> tuple[Label, ...]:
    """The name in "travel expenses of $90", where the glossary's metrics have only a part of it or none."""
    found = _NAMED.search(passage.before[-60:])
    words = frozenset(lexicon.words(found[1])) if found and not passage.turn else frozenset()
    if words <= words_of(labels) or words.isdisjoint(_TELLING) or not words.isdisjoint({"growth", "previous", *BASES}):
        return ()
    return (metric(words & (_TELLING | words_of(of_kind(labels, LabelKind.METRIC)))),)
