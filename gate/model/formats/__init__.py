"""A file for each wire format."""
