"""Forward."""
# ruff: noqa
from gate.privacy.secrets import SHORTEST_SECRET as SHORTEST_SECRET, Span as Span, disguises as disguises, secret_spans as secret_spans
