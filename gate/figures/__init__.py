"""Reads figures and dates from text, and tells whether an answer gives an expected figure as its result.

`reader` finds each `figure` in a text. It builds on `numbers`, `amount` and `notes`, whose words come from `language`
and `currencies`. `dates` finds dates and periods. Other languages go through `respelling` first, with the words of
`locales`. `expected` cuts an answer into `claims`, and judges the one that is its `conclusion`.
"""
