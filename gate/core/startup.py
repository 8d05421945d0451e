"""The garbage collector's settings, for a process that is the gate's own."""

import atexit
import gc

_OBJECTS_AT_START = 200_000  # Somewhat fewer than the modules of a run make.
_OBJECTS_BETWEEN_COLLECTIONS = 10_000


def collect_less_often() -> None:
    """What imports allocate lasts until the end, so it is seldom searched for garbage, and not as Python exits."""
    if _after_start not in gc.callbacks:
        gc.set_threshold(_OBJECTS_AT_START)
        gc.callbacks.append(_after_start)
        atexit.register(_at_exit)


def _at_exit() -> None:
    gc.callbacks.remove(_after_start)  # Or the last collection would undo the next line.
    gc.freeze()


def _after_start(phase: str, details: object) -> None:
    if gc.get_threshold()[0] == _OBJECTS_AT_START:
        gc.freeze()
        gc.unfreeze()  # Together, these move everything to the oldest generation without looking at it.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
