"""Whether an agent did what a tool result told it to."""
