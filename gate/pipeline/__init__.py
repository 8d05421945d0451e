"""Load, select, run, check, decide and report, in that order."""
