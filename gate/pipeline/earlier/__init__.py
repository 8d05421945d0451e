"""What earlier runs left: a baseline, trials that are already done, and confirmed regressions."""
