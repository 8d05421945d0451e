"""Sources of cases that nobody wrote by hand."""
