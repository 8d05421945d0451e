"""An agent's own rules: finding them, what a change does to them, mutants, and the writer of probes."""
