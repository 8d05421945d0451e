"""The formats that users write, and the `Project` that `load.py` makes of them."""
