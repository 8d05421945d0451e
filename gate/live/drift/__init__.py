"""Live conversations, from logs and traces to windows in the history. `watch` takes them through these steps:

1. Read: `files` yields JSON values, and `reader` makes a `conversation` of each line of chat messages.
2. Put together: `spans` groups OpenTelemetry spans, `content` reads what each says, and `thread` joins them.
3. Score: `scoring` takes a sample and runs the checks.
4. Count: `windows` by time, and `split` by variant. `result` says what was found.
"""
