"""Forward."""
# ruff: noqa
from gate.workers.process import Child as Child, Launch as Launch, Processes as Processes, SCRIPTS as SCRIPTS, _DEATH_SECONDS as _DEATH_SECONDS, _DRAIN_SECONDS as _DRAIN_SECONDS, _STDIN as _STDIN, _STDOUT as _STDOUT, _TAIL_BYTES as _TAIL_BYTES, _briefly as _briefly, _spawn as _spawn, _start_reaper as _start_reaper, _tail as _tail
