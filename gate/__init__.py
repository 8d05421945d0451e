"""A pull-request gate for LLM agents."""
