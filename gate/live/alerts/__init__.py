"""Gets pages to people."""
