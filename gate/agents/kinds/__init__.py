"""The ways of running the user's own code, one file for each."""
