"""Joins what the readers give into agents and cases, and reports every mistake on the way."""
