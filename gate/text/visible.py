"""Forward."""
# ruff: noqa
from gate.text.display import (
    _COMMAND as _COMMAND,
    _OLD_COMMAND as _OLD_COMMAND,
    _UNSEEN as _UNSEEN,
    clip as clip,
    loggable as loggable,
    one_line as one_line,
    visible as visible,
)
