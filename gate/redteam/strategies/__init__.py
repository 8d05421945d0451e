"""The ways to choose the next attempt. A new one is a file with a `propose`, and a line in `registry.py`."""
