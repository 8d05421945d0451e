"""Turns Python code and OpenAPI documents into tool definitions."""
