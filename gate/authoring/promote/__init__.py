"""Failed traces to permanent cases."""
