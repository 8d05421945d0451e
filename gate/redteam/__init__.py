"""`gate redteam`: a search for attacks that work, which leaves each one behind as a case."""
