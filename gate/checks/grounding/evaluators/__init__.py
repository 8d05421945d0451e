"""One evaluator for each type of failure. Each gives its reason, or None when the failure is not its own."""
