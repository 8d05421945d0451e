"""Traces the figures of an answer to what the agent was given."""
