"""Live conversations, read from logs and traces, sampled, scored and counted by window."""
