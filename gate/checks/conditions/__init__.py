"""The `where` of a check on calls: a condition in CEL."""
