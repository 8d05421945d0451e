"""The records, errors and file access that everything else uses."""
