"""The commands that write files for the user: init, record, promote, suggest and demo."""
