"""Reads the facts out of what the agent was given: `layout`, then `records` or `prose`, and all into an `index`."""
