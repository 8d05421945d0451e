"""`gate generate`: proven probes for the rules that no case protects, as an ordinary suite."""
