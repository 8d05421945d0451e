"""What a change touches, and so which cases run."""
