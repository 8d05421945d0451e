"""The sentinels, run against production as one window."""
