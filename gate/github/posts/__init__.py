"""Publishing a run: its files, the comment and the tracking issue."""
