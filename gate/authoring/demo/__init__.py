"""`gate demo`: the real pipeline on an example repository, with recorded model replies."""
