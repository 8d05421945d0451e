"""The garbage collector's settings, for a process that is the gate's own."""

import atexit
import gc

_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def collect_less_often() -> None:
    """Nearly all that a run allocates lasts until its end, or is freed without the collector, so searching is wasted.

    So is the last search, as Python exits.
    """
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
