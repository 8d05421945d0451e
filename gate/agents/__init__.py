"""From a case to a trace: model client, tool loop and replay."""
