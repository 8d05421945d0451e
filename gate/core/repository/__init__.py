"""The files of a repository, on disk or in git."""
