"""From a trace to findings."""
