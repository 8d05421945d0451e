"""Forward."""
# ruff: noqa
from gate.text.folding import plain as plain, unescape as unescape
from gate.text.words import (
    words as words,
    letters as letters,
    holds as holds,
    marker_pattern as marker_pattern,
    spaced as spaced,
)
