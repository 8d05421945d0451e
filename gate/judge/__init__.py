"""Scores an answer with a model: by the gate's own judge, or by a third party's evaluator."""
