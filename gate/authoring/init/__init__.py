"""What a new user starts from: the files that `gate init` writes, and the schemas for editors."""
