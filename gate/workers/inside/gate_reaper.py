"""Ends the process groups that the gate leaves running, however the gate itself ends.

Each line of input is a group's id, or minus that id once the group is gone. The input ends when the gate does.
"""

import os
import signal
import sys
from contextlib import suppress


def main() -> None:
    groups = set()
    for number in map(int, sys.stdin):
        if number > 0:
            groups.add(number)
        else:
            groups.discard(-number)
    for group in groups:
        with suppress(OSError):
            os.killpg(group, signal.SIGKILL)


if __name__ == "__main__":
    main()
