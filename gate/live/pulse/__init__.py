"""The history as one self-contained page."""

CHARTED_WINDOWS = 336  # Here, so that `gate --help` can show it without loading the page's libraries.
