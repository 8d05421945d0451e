"""Reads YAML, JSON, CSV and Python into plain values that know their lines."""
