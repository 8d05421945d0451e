"""Trials and their checks as OpenTelemetry spans and events."""
