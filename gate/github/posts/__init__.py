"""Comments, issues and annotations."""
